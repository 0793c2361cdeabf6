"""What each choice of a rule set does, in a line."""

from typing import NamedTuple

from d6bridge.rules.setup.settings import Addition


class Setting(NamedTuple):
    """`choices` are its values, each with its words. One that has none is a number."""

    title: str
    does: str
    choices: dict[object, str]


SETTINGS = {
    "capital_damage": Setting(
        "Damage to capital ships",
        "Points wear shields and hull down bit by bit. Bands are the Revised table: light, heavy, severe, destroyed.",
        {"points": "Points", "bands": "Bands"},
    ),
    "officer_skills": Setting(
        "Whose skill is rolled",
        "On a bridge the crew rolls. A named officer who is better can roll their own skill instead.",
        {False: "The crew's", True: "The officer's, if better"},
    ),
    "wild": Setting(
        "Wild Die",
        "One die of each roll is thrown again on a 6. A 1 on it can take away the highest other die.",
        {"cancel": "A 1 cancels", "explode": "A 1 counts", "off": "Not used"},
    ),
    "margin_damage": Setting(
        "A very good hit",
        "Each 10 by which a shot beats its number can add a die of damage.",
        {True: "+1D for each 10", False: "No extra damage"},
    ),
    "jump_plot": Setting(
        "Plotting a jump", "The total that astrogation rolls must reach. 45 takes about four turns.", {}
    ),
    "officer_gap": Setting(
        "Officers' Command",
        "How far it is below the captain's, unless it is given. Less means fewer orders a turn.",
        {"2D": "2D below", "3D": "3D below"},
    ),
    "first_officer_boost": Setting(
        "First officer's boost", "What it adds to an officer's rolls.", {"1D": "+1D", "+1": "+1 pip"}
    ),
    "stack_boosts": Setting(
        "The same boost twice",
        "Whether a captain can put several dice behind one officer.",
        {False: "Counts once", True: "Adds up"},
    ),
    "automatic_calls": Setting(
        "Reinforcements",
        "Whether a station that nobody plays may call them in a turn sooner than you set.",
        {False: "Come when you say", True: "May be hurried"},
    ),
}

ADDITIONS: dict[Addition, tuple[str, str]] = {
    "weak_points": ("Weak points", "A long pounding, or scanning a locked ship again, adds damage dice."),
    "jamming": ("Jamming", "Comms can break an enemy's locks, its link and its hold on its squadrons."),
    "ciphers": ("Ciphers", "Comms can read an enemy's orders, which makes it easier to hit."),
    "harrying": ("Harrying", "A squadron can spoil a crew's rolls, in place of firing."),
    "hails": ("Hails", "Comms can talk a beaten ship into surrender."),
    "distress_calls": ("Distress calls", "Comms can bring reinforcements a turn sooner."),
    "oversized_guns": ("Oversized guns", "A weapon far heavier than its ship's hull fires once a turn."),
    "crew_penalties": ("Crew penalties", "A crew loses dice as its hull is shot away."),
}
