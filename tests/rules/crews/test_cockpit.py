"""A small craft's crew (15.1 to 15.3, 15.5)."""

import pytest

from d6bridge.dice.pool import Effort
from d6bridge.errors import Forbidden
from d6bridge.rules.actions import Advance, Spend, Throw
from d6bridge.rules.orders import Order, Plan
from tests.support import DART, Turn, after, battle_of, craft, flights, hit, person, ship

DODGE = Order("pilot", "evade")
ACE = person(
    "Ace", 6, 1, **{"starfighter piloting": "7D+1", "starship gunnery": "6D", "perception": "3D", "command": "3D"}
)
TURRETS = [{**DART["weapon"][0], "name": "Quad", "arcs": {"turret": 2}}, *DART["weapon"]]


def dogfight(pip=None, sheet=None, people=(ACE,), **options):
    blue = craft(
        "Pip", "blue", {"space": 3, **(sheet or {})}, **({"officers": {"pilot": "Ace"}} if pip is None else pip)
    )
    return battle_of(blue, craft("Kit", "red", y=3, heading=180), people=people, **options)


def seats(sheet, **officers):
    return dict(
        dogfight({"officers": officers}, sheet, people=[person(n) for n in ("Ace", "Bo", "Cy")])
        .ships["Pip"]
        .cockpit.seats
    )


def test_a_lone_pilot_who_flies_fires_and_dodges_is_at_two_dice_less():
    turn = Turn(dogfight(), hit(0), Pip=Plan((DODGE,), speed=2, target="Kit"), Kit=Plan(target="Pip"))
    assert (turn.pools("Pip: To hit"), turn.pools("Pip: Evasion")) == (["6D"], ["8D+1"])
    assert (turn.pools("Pip: Damage"), turn.pools("Kit: To hit")) == (["5D"], ["6D"])


@pytest.mark.parametrize(
    ("turn", "speed", "pool"), [(0, 0, "8D"), (15, 1, "8D"), (0, 1.5, "8D"), (0, 2, "7D"), (46, 1, "7D")]
)
def test_flying_at_half_space_is_no_action_unless_it_needs_a_roll(turn, speed, pool):
    assert Turn(
        dogfight(sheet={"weapon": TURRETS[:1], "complement": 1}), Pip=Plan(turn=turn, speed=speed, target="Kit")
    ).pools("To hit") == [pool]


def test_a_full_dodge_is_all_that_a_pilot_does_but_fly():
    full = Order("pilot", "evade", mode="full")
    assert not Turn(dogfight(), Pip=Plan((full,), speed=6, target="Kit")).pools("Pip: To hit")
    for other in (Order("gunnery", "fire", battery="Sting (front)"), Order("pilot", "plot_jump")):
        with pytest.raises(Forbidden, match="nothing else"):
            Turn(dogfight(), Pip=Plan((full, other), target="Kit"))


def test_the_pilot_takes_a_slot_by_tactics_or_perception():
    assert Turn(dogfight()).pools("Initiative") == ["3D", "4D"]


def test_a_force_point_doubles_the_characters_codes_all_turn_and_not_the_ships():
    battle = after(dogfight(), Spend("Pip", "Ace", Effort(0, True)))
    turn = Turn(battle, hit(0), Pip=Plan((DODGE,), speed=2, target="Kit"), Kit=Plan(target="Pip"))
    assert [turn.pools(f"Pip: {what}") for what in ("To hit", "Evasion", "Damage")] == [["12D"], ["15D+2"], ["5D"]]
    assert (turn["Pip"].aboard["Ace"].force_points, turn["Pip"].efforts) == (0, {})


def offers(plans, order, total, most):
    """Spends every point that is offered, for a pip each."""
    step = Advance((("Pip", "pilot"), ("Pip", "gunnery")), real_dice=True, offer_points=True)
    battle = after(Turn(dogfight(seed=3), order=order, until="resolve", **plans).battle, step, Throw(total=total))
    while battle.pending and (offer := battle.pending.request.offer):
        assert offer.left <= most
        battle = after(battle, Throw(point=True, total=1))
    return 6 - battle.ships["Pip"].aboard["Ace"].character_points


def test_two_points_on_a_skill_roll_and_five_on_a_dodge():
    assert offers({"Pip": Plan(target="Kit")}, ["Pip", "Kit"], 5, 2) == 2
    plans = {"Pip": Plan((DODGE,)), "Kit": Plan(target="Pip")}
    assert max(offers(plans, ["Kit", "Pip"], total, 5) for total in range(8, 30)) == 5


@pytest.mark.parametrize(
    ("arcs", "pool"),
    [(("back",), "4D"), (("front",), "6D"), (("front", "back"), "5D"), (("front", "front", "left"), "5D+1")],
)
def test_shields_are_one_pool_shared_among_arcs(arcs, pool):
    battle = Turn(dogfight(), {"Angling": 20}, Pip=Plan((Order("shields", "brace", arcs=arcs),))).battle
    assert Turn(battle, hit(0) | {"Resistance": 99}, Kit=Plan(target="Pip")).pools("Resistance") == [pool]


@pytest.mark.parametrize(("by", "points"), [(3, 0), (4, 1), (9, 2), (13, 3), (40, 3)])
def test_it_singles_out_one_fighter_of_a_squadron(by, points):
    battle = battle_of(craft("Pip", "blue"), ship("Birch", "red", y=3, squadron=flights("Wasps")))
    totals = {"Pip: To hit": 15, "Pip: Damage": by}
    assert Turn(battle, totals, Pip=Plan(target="Wasps"))["Wasps"].damage.get("hull", 0) == points
