"""The guns: the main target, and how many shots."""

from msgspec import Struct

from d6bridge.rules.fire.aiming import main_target
from d6bridge.rules.fire.volley import most_shots
from d6bridge.rules.stations import Station
from d6bridge.table.drafts.edits import SetTarget
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.contacts import Contact, contact, ships_first
from d6bridge.table.views.stations.volleys import SalvoView, salvo


class WeaponView(Struct, frozen=True):
    name: str
    shots: int
    most: int
    chosen: bool


class Aside(Struct, frozen=True):
    """Fire that is not the guns' at the main target's hull. `mean` is its points, if its `kind` is a gun."""

    kind: str
    target: str
    system: str | None
    mean: float


class Gunnery(Struct, frozen=True):
    """`salvo` is all the guns at the main target together."""

    contacts: list[Contact]
    weapons: list[WeaponView]
    salvo: SalvoView | None
    asides: list[Aside]


def panel(console: Console, station: Station) -> Gunnery:
    ship, plan, forecast = console.ship, console.plan, console.forecast
    target = main_target(forecast.battle, forecast.ship)
    weapons = {battery.weapon.name: battery.weapon for battery in ship.sheet.batteries.values()}
    return Gunnery(
        [
            contact(
                console,
                name,
                bool(target and target.name == name),
                SetTarget(ship.name, name),
                "locked" * (name in ship.locks),
            )
            for name in ships_first(console.known.enemies(ship))
        ],
        [
            WeaponView(
                name,
                plan.shots.get(name, 1),
                most_shots(ship.sheet, weapon, console.known.settings),
                name in console.draft.shots,
            )
            for name, weapon in weapons.items()
        ],
        salvo(console, forecast.main_salvo),
        _asides(console, station),
    )


def _asides(console: Console, station: Station) -> list[Aside]:
    forecast = console.forecast
    main = [(volley.target.name, "hull") for volley in forecast.main_salvo]
    return [
        Aside(aim, name, None, 0)
        if aim in ("ion", "tractor")
        else Aside("gun", name, None, odds.mean)
        if aim == "hull"
        else Aside("gun", name, aim, odds.past.mean)
        for (name, aim), odds in forecast.results(console.volleys_at(station)).items()
        if (name, aim) not in main
    ]
