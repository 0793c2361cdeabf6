"""What a side knows. Views, odds and automatic captains all start here, so none of them can leak or cheat.

An enemy is built afresh from what may be seen of it, never by deleting secrets from the real one.
"""

from collections.abc import Collection
from copy import copy
from functools import lru_cache

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.rules.crews.bridge import Bridge, command_codes
from d6bridge.rules.crews.cockpit import nameless_cockpits
from d6bridge.rules.damage.condition import is_stalled, speed_of
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.events import Event
from d6bridge.rules.orders import Plan
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.setup.settings import Settings
from d6bridge.rules.state import Battle, Progress
from d6bridge.rules.units import POINTS_PER_FIGHTER, Ship, Squadron


def hidden_from(battle: Battle, side: str | None) -> set[str]:
    return {unit.name for unit in battle.units() if (unit.hidden or unit.status == "absent") and unit.side != side}


def deciphering(battle: Battle, ship: Ship) -> list[str]:
    """The ships whose orders this one can read this turn."""
    return [name for name, turn in ship.deciphered if turn == battle.turn and not battle.ships[name].hidden]


def seen_by(battle: Battle, side: str | None) -> Battle:
    """The battle as a side knows it; for no side, as everyone does. Unscanned enemies look undamaged."""
    hidden = hidden_from(battle, side)
    ours = [ship for ship in battle.ships.values() if ship.side == side]
    readable = {name for ship in ours for name in deciphering(battle, ship)}
    our_slots = [slot for slot, name in enumerate(battle.order) if name and battle.ships[name].side == side]
    redeclaring = battle.phase == "redeclare" and battle.ships[battle.waiting[0]].side == side
    declared_earlier = set(battle.order if redeclaring else battle.order[: max(our_slots, default=0)])

    ships = {}
    for name, ship in battle.ships.items():
        if ship.side == side:
            ships[name] = _own(ship, hidden)
        elif name not in hidden:
            ships[name] = known = _foreign(battle, ship, side)
            if ship.declared and (name in readable or name in declared_earlier):
                course = Plan(turn=ship.plan.turn, speed=ship.plan.speed, target=ship.plan.target)
                known.plan, known.declared = _without(ship.plan if name in readable else course, hidden), True
    return Battle(
        name=battle.name,
        settings=battle.settings,
        seed=0,
        ships=ships,
        squadrons={
            name: _own_squadron(squadron, hidden) if squadron.side == side else _foreign_squadron(squadron)
            for name, squadron in battle.squadrons.items()
            if name not in hidden
        },
        turn=battle.turn,
        phase="tactical" if battle.phase == "redeclare" and not redeclaring else battle.phase,
        order=tuple(name for name in battle.order if name not in hidden),
        waiting=() if battle.phase in ("tactical", "redeclare") and not redeclaring else _waiting(battle, hidden),
        winner=battle.winner,
        players=tuple(other for other in battle.players if other == side or _is_seen(battle, other, hidden)),
        terrain=battle.terrain,
        objectives=tuple(filter(None, (_objective(battle, progress, side, hidden) for progress in battle.objectives))),
        boardings=tuple(boarding for boarding in battle.boardings if not hidden & {boarding.ship, boarding.target}),
        effects=effects_known(battle, battle.effects, side),
        ending=battle.ending,
        open_ended=battle.open_ended,
    )


def effects_known(battle: Battle, effects: tuple[Effect, ...], side: str | None) -> tuple[Effect, ...]:
    """Those on everyone, those on the side's own units, and the public ones on what it can see."""
    if not effects:
        return ()
    hidden = hidden_from(battle, side)
    return _effects_on(effects, side, tuple([(u.name, u.side) for u in battle.units() if u.name not in hidden]))


@lru_cache(maxsize=64)
def _effects_on(effects: tuple[Effect, ...], side: str | None, seen: tuple[tuple[str, str], ...]) -> tuple[Effect, ...]:
    """`seen` are the units in sight, each with its side."""
    in_sight, ours, known = dict(seen), {name: of for name, of in seen if of == side}, []
    for effect in effects:
        units = in_sight if effect.public else ours
        ships = tuple(name for name in effect.ships if name in units)
        if ships or effect.is_for_all or (effect.side and effect.side in (side, *units.values())):
            known.append(effect if ships == effect.ships else replace(effect, ships=ships))
    return tuple(known)


def _is_seen(battle: Battle, side: str, hidden: set[str]) -> bool:
    return any(unit.side == side and unit.name not in hidden for unit in battle.units())


def _objective(battle: Battle, progress: Progress, side: str | None, hidden: set[str]) -> Progress | None:
    """Every side can tell what its enemies are after, as far as it can see the ships concerned.

    A side's own objective says that there is more to it only where the scenario names the unseen ships.
    """
    if not hidden:
        return progress
    objective = progress.objective
    ships, done, named = (
        tuple(n for n in each if n not in hidden) for each in (progress.ships, progress.done, objective.ships)
    )
    if objective.side != side and not (ships and _is_seen(battle, objective.side, hidden)):
        return None
    if objective.side == side:
        return Progress(replace(objective, ships=named), ships, done, progress.standing, named != objective.ships)
    looks_met = progress.standing == "open" and done == ships
    return Progress(replace(objective, ships=named), ships, done, "met" if looks_met else progress.standing)


def _waiting(battle: Battle, hidden: set[str]) -> tuple[str, ...]:
    # In the tactical phase, the rest of the queue would show who ordered tactics.
    waiting = battle.waiting[:1] if battle.phase == "redeclare" else battle.waiting
    return tuple(name for name in waiting if name not in hidden)


def _own(ship: Ship, hidden: set[str]) -> Ship:
    own = copy(ship)
    own.scanned_by = {}
    if hidden:
        own.held_by = None if ship.held_by in hidden else ship.held_by
        own.plan = _without(ship.plan, hidden)
        own.weak_points = {name: dice for name, dice in ship.weak_points.items() if name not in hidden}
        own.locks = {name: arc for name, arc in ship.locks.items() if name not in hidden}
        own.deciphered = tuple(entry for entry in ship.deciphered if entry[0] not in hidden)
    return own


def _own_squadron(squadron: Squadron, hidden: set[str]) -> Squadron:
    return replace(squadron, mark=None, system=None) if squadron.mark in hidden else squadron


def _without(plan: Plan, hidden: set[str]) -> Plan:
    """A plan that was made before some of the ships that it names were hidden."""
    orders = tuple(order for order in plan.orders if order.target not in hidden and order.ally not in hidden)
    return replace(plan, orders=orders, target=None if plan.target in hidden else plan.target)


def _foreign(battle: Battle, ship: Ship, side: str | None) -> Ship:
    known = Ship(
        name=ship.name,
        side=ship.side,
        sheet=ship.sheet.outside,
        x=ship.x,
        y=ship.y,
        heading=ship.heading,
        status=ship.status,
        held=ship.held,
        last_fired=ship.last_fired,
        shots_fired=ship.shots_fired,
        squadrons=ship.squadrons,
        tactics=ship.sheet.tactics,
        speed=ship.speed,
        jamming=ship.jamming,
        harried=ship.harried,
        turns_under_fire=ship.turns_under_fire,
        last_fired_on=ship.last_fired_on,
        last_harried=ship.last_harried,
        last_jam=ship.last_jam,
        captured_from=ship.captured_from,
        boarders_left=ship.boarders_left,
        damage_in=ship.damage_in,
        ion=ship.ion if ship.cockpit or is_stalled(ship) else (0, 0),
    )
    if ship.cockpit:  # a small craft is too small to hide its wounds
        known.cockpit = nameless_cockpits(ship.sheet)(battle.settings)
        known.damage, known.braced = ship.damage, ship.braced
        known.frozen_until, known.doom = ship.frozen_until, ship.doom
    else:
        known.bridge = _usual_bridge(ship.sheet.command, battle.settings)
        known.frozen_until = ship.frozen_until  # anyone can see that it drifts
    if side and (scan := ship.scanned_by.get(side)):
        known.scanned_by, known.jump_plot = {side: scan}, scan.jump_plot
        if not ship.cockpit:
            known.damage, known.routes, known.down, known.braced = scan.damage, scan.routes, scan.down, scan.braced
    if not ship.cockpit and "engines" in ship.damage and not speed_of(ship):  # anyone can see that it is adrift
        known.damage = known.damage | {"engines": model_of(ship).engines_to_stop(ship)}
    return known


@lru_cache(maxsize=256)
def _usual_bridge(command: Code, settings: Settings) -> Bridge:
    return Bridge(command_codes({"captain": command}, settings), settings=settings)


def _foreign_squadron(squadron: Squadron) -> Squadron:
    lost = (squadron.launched - squadron.fighters) * POINTS_PER_FIGHTER
    return Squadron(
        name=squadron.name,
        side=squadron.side,
        sheet=squadron.sheet.outside,
        x=squadron.x,
        y=squadron.y,
        heading=squadron.heading,
        status=squadron.status,
        held=squadron.held,
        last_fired=squadron.last_fired,
        shots_fired=squadron.shots_fired,
        carrier=squadron.carrier,
        launched=squadron.launched,
        docked=squadron.docked,
        damage={"hull": lost} if lost else {},
    )


def heard_by(event: Event, side: str | None, hidden: Collection[str]) -> Event | None:
    """As much of an event as a side knows, if any. What it has once seen it still knows, whatever is hidden later.

    Format 1 did not note who could see a ship at the time, so its events go by what is `hidden` now.
    """
    if event.audience is not None and side not in event.audience:
        return None
    if event.fact is None and any(name in hidden for name in event.about):
        return None
    knows_result = side in event.effect_for
    return Event(
        turn=event.turn,
        kind=event.kind,
        fact=event.fact,
        about=event.about,
        rolls=tuple(rolled for rolled in event.rolls if rolled.side == side),
        result=event.result if knows_result else None,
        station=event.station,
        sentence=event.sentence,
        result_sentence=event.result_sentence if knows_result else "",
    )
