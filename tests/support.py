"""Small invented ships, and a way to play turns with every roll scripted."""

from collections import defaultdict
from functools import cache
from typing import get_args

import icepool
from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.rules.actions import Advance, Declare, PickSlot, Throw
from d6bridge.rules.choices import questions
from d6bridge.rules.crews.budget import command_budget
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.deployment import start
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.play import play
from d6bridge.rules.schema import from_plain
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.stations import Station

D = Code.parse_modifier

GUN = "Gun (front)"
CANNON = {"name": "Gun", "arcs": {"front": 3}, "damage": "4D+2", "fire_control": "3D", "ranges": [15, 35, 75]}
HULL = {  # 13 Hull Points, and 6 Shield Points an arc
    "hull": "4D",
    "length_m": 150,
    "shields": "2D",
    "backup_shields": "2D",
    "maneuverability": "2D",
    "space": 6,
    "command": "7D",
    "crew": {"gunnery": "4D+1"},
    "weapon": [CANNON],
}
DART = {
    "name": "Dart",
    "scale": "starfighter",
    "hull": "2D",
    "shields": "1D",
    "maneuverability": "2D",
    "space": 10,
    "weapon": [{"name": "Sting", "arcs": {"front": 1}, "damage": "5D", "fire_control": "2D", "ranges": [3, 12, 25]}],
}
HOLD_FIRE = {"Gun": 0}


def ship(name, side, sheet=None, **entry):
    """A scenario's ship of a class of its own, which `sheet` changes from the usual."""
    return {"name": name, "class": name, "side": side, **entry}, {**HULL, "name": name, **(sheet or {})}


def craft(name, side, sheet=None, **entry):
    """A one-seat fighter, which `sheet` changes from the usual."""
    usual = {**DART, "name": name, "hull": "4D", "shields": "2D", "maneuverability": "3D", "hyperdrive": 1}
    return {"name": name, "class": name, "side": side, **entry}, {**usual, **(sheet or {})}


def armed(**changes):
    return {"weapon": [{**CANNON, **changes}]}


def flights(*names, fighters=12):
    return [{"name": name, "class": "Dart", "fighters": fighters} for name in names]


def person(name, points=0, force=0, **skills):
    return {"name": name, "skills": skills, "character_points": points, "force_points": force}


def character(name, **fields):
    return from_plain({"name": name, **fields}, Character)


def battle_of(*ships, people=(), seed=1, scene=None, **settings):
    """`scene` is any further keys of the scenario."""
    entries, sheets = zip(*ships, strict=True)
    data = {"ship": entries, "class": [*sheets, DART], "character": people, "settings": settings}
    return start(from_plain(data | (scene or {}), Scenario), seed)


def duel(ash=None, birch=None, *more, **options):
    """Ash (blue) and Birch (red), bow to bow at short range."""
    red = {"y": 10, "heading": 180, **(birch or {})}
    return battle_of(ship("Ash", "blue", **(ash or {})), ship("Birch", "red", **red), *more, **options)


def command(*officers, by="captain"):
    return tuple(Order(by, "command", officer) for officer in officers)


def plan(*orders, also="", **fields):
    """The captain commands the three essential officers and those in `also`. No evasion unless it is asked for."""
    usual = command("pilot", "gunnery", "shields", *also.split())
    return Plan(usual + orders, **{"auto_evade": False, **fields})


def quiet(*orders, **fields):
    return plan(*orders, shots=HOLD_FIRE, **fields)


def offered_order(rng, battle, me, by, kind):
    """An order with a random answer to each of the questions that its record asks, if they all have one."""
    fields = {}
    for question in questions(battle, me, command_budget(me.crew, ()), by, kind):
        if not question.choices:
            return None
        for key, value in rng.choice(question.choices).fields.items():
            fields[key] = (*fields.get(key, ()), *value) if isinstance(value, list) else value
    if "take" in ORDER_RULES[kind].fields:
        dice = min(len(fields.get(end, ())) for end in ("take", "give"))
        fields = {end: fields.get(end, ())[:dice] for end in ("take", "give")}
    return Order(by, kind, **fields)


def after(battle, *actions):
    for action in actions:
        battle, _ = play(battle, action)
    return battle


class Turn:
    """Plays to the end of a turn, or to the phase `until`.

    `totals` gives each roll's total by its name, or by `Ship: name`; a list is used up in order. Any other roll is 0.
    A name that no roll has is refused, unless it ends in `?`.
    Ships take slots in the order of the scenario, or of `order`, and one with no plan holds its fire.
    Only the ships in `hands` are scripted, if that is given; the rest roll the program's dice.
    """

    def __init__(self, battle, totals=None, *, order=None, until=None, hands=None, **plans):
        totals = totals or {}
        self.totals = {what.rstrip("?"): list(t) if isinstance(t, list) else t for what, t in totals.items()}
        self.requests = defaultdict(list)
        self.events = []
        self.battle = battle
        order = list(order or battle.ships)
        hands = tuple((name, station) for name in hands or battle.ships for station in get_args(Station))
        while self.battle.turn == battle.turn and self.battle.phase not in ("over", until):
            now = self.battle
            if now.pending:
                action = Throw(total=self._answer(now.pending.request, order))
            elif now.phase == "slots":
                action = PickSlot(now.waiting[0], now.open_slots[0])
            elif now.phase in ("declare", "redeclare"):
                idle = replace(plan(), shots={weapon.name: 0 for weapon in now.ships[now.waiting[0]].sheet.weapon})
                idle = Plan() if now.ships[now.waiting[0]].cockpit else idle
                action = Declare(now.waiting[0], plans.get(now.waiting[0], idle))
            else:
                action = Advance(hands, real_dice=True)
            self.battle, events = play(now, action)
            self.events += events
        unasked = [what for what in totals if not what.endswith("?") and what not in self.requests]
        assert not unasked, f"No roll was called {unasked}; there were {list(self.requests)}"

    def _answer(self, request, order):
        names = (f"{request.ship}: {request.what}", request.what)
        for name in names:
            self.requests[name].append(request)
        default = 100 - order.index(request.ship) if request.what == "Initiative" else 0
        total = next((self.totals[name] for name in names if name in self.totals), default)
        return (total.pop(0) if total else 0) if isinstance(total, list) else total

    def __getitem__(self, name):
        return self.battle.unit(name)

    def pools(self, what):
        return [str(request.pool.code) for request in self.requests[what]]

    def needed(self, what):
        return [request.needed for request in self.requests[what]]

    def facts(self, kind):
        return [fact for event in self.events for fact in (event.fact, event.result) if isinstance(fact, kind)]

    def texts(self, *kinds):
        return [event.text for event in self.events if event.kind in kinds]


def hit(points, **more):
    """Totals for shots that just hit at short range, and do so many points."""
    return {"To hit?": 10, "Damage?": 10 + 5 * points, "Resistance?": 10, **more}


@cache
def oracle(dice, pips=0, wild="cancel", points=0):
    """A pool's totals by icepool, written from rules 1.3, 1.4 and 1.6."""
    d6 = icepool.d6
    if dice < 1:
        return icepool.Die([0])
    exploding = d6.explode(depth=15)
    plain = (dice - 1) @ d6 if dice > 1 else icepool.Die([0])
    if wild == "off":
        total = plain + d6
    elif wild == "explode":
        total = plain + exploding
    else:
        cancelled = d6.lowest(dice - 1, dice - 2) if dice > 2 else icepool.Die([0])
        total = icepool.Die([cancelled, plain + 2, plain + 3, plain + 4, plain + 5, plain + 6 + exploding])
    return total + pips + (points @ exploding if points else 0)


def chances(die):
    return {outcome: quantity / die.denominator() for outcome, quantity in die.items()}
