"""The shared picture: ships, squadrons and terrain, for one side or for the gamemaster."""

from itertools import cycle
from typing import Literal

from msgspec import Struct

from d6bridge.advice.captains.book import strongest_arc
from d6bridge.dice.code import Code
from d6bridge.rules.damage.condition import shield_code
from d6bridge.rules.damage.part_names import SHIELD
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.fire.firepower import strongest_battery
from d6bridge.rules.geometry import Pose
from d6bridge.rules.setup.pictures import Picture
from d6bridge.rules.setup.sheets import ARCS, Arc
from d6bridge.rules.space.paths import planned_end
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import spoken, title
from d6bridge.rules.units import Ship, Squadron, Unit
from d6bridge.table.views.designs import Design, design_of
from d6bridge.table.views.notes import alarms, notes
from d6bridge.table.views.viewpoint import Viewpoint

COLOURS = ("blue", "red", "green", "purple", "yellow", "teal")  # in the order of the pages' `side-N` classes


class ShieldView(Struct, frozen=True):
    points: int
    most: int
    code: Code
    down: bool
    braced: bool = False


class ZoneView(Struct, frozen=True):
    """Terrain, or a place to reach. `index` is its place in the list of its `source`."""

    source: Literal["terrain", "goal"]
    index: int
    kind: str
    label: str
    x: float
    y: float
    radius: float


class UnitView(Struct, frozen=True, omit_defaults=True):
    """`hull` and `shields` are absent for an enemy that was never scanned, and as of `scanned_on` for one that was.

    `kind` is `ship`, `craft` or `squadron`. A small craft's damage is plain to all. `condition` words one by bands.
    """

    name: str
    side: str
    side_number: int
    kind: str
    sheet: str
    x: float
    y: float
    heading: float
    status: str
    hull_points: int
    ranges: tuple[float, ...]
    design: Design
    picture: Picture | None = None
    ours: bool = False
    fixed: bool = False
    hidden: bool = False
    docked: bool = False
    arrives: int | None = None
    condition: str | None = None
    hull: int | None = None
    scanned_on: int | None = None
    shields: dict[Arc, ShieldView] = {}
    fighters: int | None = None
    slot: int | None = None
    course: Pose | None = None
    target: str | None = None
    alarms: list[str] = []
    notes: list[str] = []
    orders: list[str] = []


def unit_views(seen: Battle, viewpoint: Viewpoint) -> list[UnitView]:
    sides = [*seen.sides, *(unit.side for unit in seen.units())]  # a prize may be all that is seen of its captors
    colours = side_colours(list(dict.fromkeys(sorted(sides, key=lambda side: side not in seen.players))))
    return [_unit_view(seen, unit, viewpoint, colours[unit.side]) for unit in seen.units()]


def zone_views(battle: Battle, viewpoint: Viewpoint) -> list[ZoneView]:
    """All terrain, and the places that the viewer's own side must reach."""
    zones = [
        ZoneView("terrain", index, each.kind, each.name or spoken(each.kind), each.x, each.y, each.radius)
        for index, each in enumerate(battle.terrain)
    ]
    # Numbered among those that are shown, since a gap would betray another side's.
    goals = [p.objective for p in battle.objectives if viewpoint.everything or p.objective.side == viewpoint.side]
    for index, goal in enumerate(goals):
        if goal.radius:
            label = f"{goal.side}'s goal" if viewpoint.everything else "goal"
            zones.append(ZoneView("goal", index, "goal", label, goal.x or 0, goal.y or 0, goal.radius))
    return zones


def side_colours(sides: list[str]) -> dict[str, int]:
    """Each side's place in `COLOURS`: the one it is named for, or else the next free. Give only the sides in sight."""
    named = {side: COLOURS.index(side.lower()) for side in sides if side.lower() in COLOURS}
    free = cycle([number for number in range(len(COLOURS)) if number not in named.values()] or [0])
    return {side: named[side] if side in named else next(free) for side in sides}


def _unit_view(seen: Battle, unit: Unit, viewpoint: Viewpoint, side_number: int) -> UnitView:
    ship = unit if isinstance(unit, Ship) else None
    open_to_us = viewpoint.everything or unit.side == viewpoint.side
    scan = ship.scanned_by.get(viewpoint.side or "") if ship and not open_to_us else None
    is_known = open_to_us or scan is not None or model_of(unit).in_plain_sight
    main_guns = strongest_battery(ship, strongest_arc(ship, 0)[0]) if ship else None
    declared = ship.plan if ship and ship.declared else None
    return UnitView(
        name=unit.name,
        side=unit.side,
        side_number=side_number,
        kind="craft" if unit.cockpit else "ship" if ship else "squadron",
        sheet=unit.sheet.name,
        x=unit.x,
        y=unit.y,
        heading=unit.heading,
        status=unit.status,
        hull_points=unit.hull_points,
        ranges=main_guns.weapon.ranges if main_guns else (),
        design=design_of(unit.sheet),
        ours=unit.side == viewpoint.side,
        fixed=not unit.sheet.space,
        hidden=unit.hidden,
        docked=unit.docked,
        arrives=unit.arrives if unit.status == "absent" else None,
        condition=model_of(unit).condition(unit) if unit.by_bands and is_known else None,
        hull=unit.hull_left if is_known else None,
        scanned_on=scan.turn if scan else None,
        shields=shield_views(ship) if ship and is_known else {},
        fighters=unit.fighters if isinstance(unit, Squadron) else None,
        slot=seen.order.index(unit.name) + 1 if unit.name in seen.order else None,
        course=planned_end(seen, ship) if ship and declared and unit.name in _yet_to_move(seen) else None,
        target=declared.target if declared else None,
        alarms=list(alarms(seen, unit)),
        notes=list(notes(seen, unit, open_to_us)),
        orders=[f"{title(order.by)}: {order}" for order in declared.orders] if declared else [],
    )


def _yet_to_move(seen: Battle) -> tuple[str, ...]:
    return seen.waiting if seen.phase == "resolve" else () if seen.phase in ("records", "over") else seen.order


def shield_views(ship: Ship) -> dict[Arc, ShieldView]:
    """A small craft's arcs have the points that they are given from its one pool."""
    most, model, views = ship.sheet.shield_points, model_of(ship), {}
    for arc in ARCS if most else ():
        code = shield_code(ship, arc)
        points = code.in_pips if model.shares_shields else most - ship.damage.get(SHIELD[arc], 0)
        views[arc] = ShieldView(points, most, code, arc in ship.down, model.is_braced(ship, arc))
    return views
