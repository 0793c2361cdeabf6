"""The order of a turn (4.1)."""

from d6bridge.dice.code import NO_DICE, ONE_DIE
from d6bridge.dice.pool import Pool
from d6bridge.dice.throw import Roll
from d6bridge.errors import Forbidden
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.bridge import lowered
from d6bridge.rules.facts.turn import InitiativeRolled, SlotTaken
from d6bridge.rules.knowledge import deciphering
from d6bridge.rules.pending import NO_NOTE, RollNote
from d6bridge.rules.pools.modifiers import modifiers_on
from d6bridge.rules.pools.points import own_pool, pay_effort
from d6bridge.rules.state import OPEN_SLOT, Battle
from d6bridge.rules.stations import SkillRoll
from d6bridge.rules.units import Ship


def tactics_pool(battle: Battle, ship: Ship, kind: SkillRoll = "initiative", what: str | None = None) -> Pool:
    """The roll of whoever has the captain's powers. A nameless first officer is a die worse than the captain."""
    station = ship.crew.in_command
    if ship.cockpit:
        pool = _pilot_pool(ship)
    elif station in ship.bridge.disabled:
        pool = Pool.of((("no one in command", NO_DICE),))
    elif (name := ship.officers.get(station)) in ship.aboard:
        pool = own_pool(ship, str(name), "tactics", what)
    else:
        pool = Pool.of((("tactics", ship.tactics if station == "captain" else lowered(ship.tactics, ONE_DIE)),))
    if ship.deciphered and deciphering(battle, ship):
        pool = pool.plus("deciphered orders", ONE_DIE)
    for reason, code in modifiers_on(battle, ship, kind, station):
        pool = pool.plus(reason, code)
    return pool


def _pilot_pool(ship: Ship) -> Pool:
    """A small craft's pilot rolls Tactics, or Perception if that is better (15.5)."""
    if not (pilot := ship.aboard.get(ship.officers.get("pilot", ""))):
        return Pool.of((("tactics", ship.tactics),))
    best = max(pilot.rating("tactics"), pilot.rating("perception"), key=lambda rating: rating.code)
    return Pool.of(((f"{pilot.name}'s {best.source}", best.code),))


def roll_tactics(context: StepContext, ship: Ship, kind: SkillRoll, what: str, needed: int | None = None) -> Roll:
    station = ship.crew.in_command
    note = RollNote(backers=(ship.officers[station],)) if station in ship.officers else NO_NOTE
    rolled = context.roll(kind, what, ship, station, tactics_pool(context.battle, ship, kind, what), needed, note=note)
    if ship.efforts and station not in ship.bridge.disabled:
        pay_effort(ship, ship.officers.get(station, ""), what)
    return rolled


def roll_initiative(context: StepContext) -> None:
    """Hidden ships take the last slots without a roll, so that no gap in the order betrays them."""
    battle = context.battle
    ships = [ship for ship in battle.ships.values() if ship.fighting]
    totals = {}
    for ship in ships:
        if not ship.hidden:
            totals[ship.name] = total = roll_tactics(context, ship, "initiative", "Initiative").total
            context.emit(InitiativeRolled(ship.name, total), ship, station=ship.crew.in_command)
    tied = len(set(totals.values())) < len(totals)
    battle.waiting = tuple(sorted(totals, key=lambda name: (-totals[name], context.random_below(10**6) if tied else 0)))
    battle.order = (OPEN_SLOT,) * len(totals) + tuple(ship.name for ship in ships if ship.hidden)
    battle.phase = "slots"


def take_slot(context: StepContext, ship: Ship, slot: int) -> None:
    battle = context.battle
    if not (0 < slot <= len(battle.order) and battle.order[slot - 1] == OPEN_SLOT):
        raise Forbidden(f"Slot {slot} is not open (rule 4.1). Choose from {', '.join(map(str, battle.open_slots))}.")
    battle.order = (*battle.order[: slot - 1], ship.name, *battle.order[slot:])
    context.emit(SlotTaken(ship.name), ship)


def move_to_last_slot(battle: Battle, ship: Ship) -> None:
    """For a ship that is hidden while slots are being picked, so that the numbers on offer have no gap."""
    if battle.phase != "slots" or not ship.fighting:
        return
    order = list(battle.order)
    if ship.name in battle.waiting:
        del order[battle.open_slots[-1] - 1]
    battle.order = (*(name for name in order if name != ship.name), ship.name)
    battle.waiting = tuple(name for name in battle.waiting if name != ship.name)
