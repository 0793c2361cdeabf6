"""From a campaign into a battle: the party's ships take their places in a scenario, as they now are."""

from itertools import count

from msgspec.structs import replace

from d6bridge.rules.campaign.record import Campaign, Vessel
from d6bridge.rules.campaign.wear import as_ship
from d6bridge.rules.geometry import moved
from d6bridge.rules.schema import MAX_NAME
from d6bridge.rules.setup.entries import ShipEntry, SquadronEntry
from d6bridge.rules.setup.renaming import following
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.shipyard import suited_to

FORMATION_GAP = 6


def with_party(scenario: Scenario, campaign: Campaign, sheets: dict[str, Sheet]) -> tuple[Scenario, tuple[str, ...]]:
    """The scenario as the campaign plays it, and the names of the party's ships in it. The players must have a ship.

    A vessel takes the place of the players' ship of its name, or of one that it had. If none is named for the lead
    ship, the first of the others stands in, and the rest form up beside it. A party with none gets the crewed ones.
    """
    side = scenario.player_sides[0].casefold()
    scenario = _under_new_names(_without_namesakes(scenario, campaign, side), campaign, side)
    own = {entry.name.casefold(): entry for entry in scenario.ship if entry.side.casefold() == side}
    lead = next((entry for entry in own.values() if entry.party or _people_on(entry)), next(iter(own.values())))
    sailing, needed = _sailing(campaign, scenario, lead)
    spare = [vessel for name, vessel in sailing.items() if name not in own]
    if spare and lead.name.casefold() not in sailing:
        scenario = _renamed(scenario, lead.name, spare[0].name)
        lead = replace(lead, name=spare.pop(0).name)
    cast = scenario.unit_names
    gone = (*(campaign.lost if sailing else ()), *(vessel.name for vessel in campaign.ship))
    away = {name.casefold() for name in gone} - {*sailing, *needed}
    entries = [entry for entry in scenario.ship if entry.side.casefold() != side or entry.name.casefold() not in away]
    entries += [_beside(lead, vessel, place) for place, vessel in enumerate(spare)]
    ships = [
        _as_it_is(each, sailing[name], sheets, campaign) if (name := each.name.casefold()) in sailing else each
        for each in entries
    ]
    crewed = () if sailing else (name for name, entry in own.items() if entry.party or _people_on(entry))
    ours = {*sailing, *crewed, lead.name.casefold()}
    party = tuple(entry.name for entry in ships if entry.name.casefold() in ours)
    scenario = replace(scenario, ship=_crewed(ships, lead.name, campaign), points=scenario.points | campaign.points)
    return _without_absentees(scenario, cast), party


def _without_absentees(scenario: Scenario, cast: list[str]) -> Scenario:
    """An effect may name a ship that is in port, or a squadron that the party no longer has."""
    present = {name.casefold() for name in scenario.unit_names}
    absent = {name: "" for name in cast if name.casefold() not in present}
    return replace(scenario, effect=following(scenario, absent).effect)


def _sailing(campaign: Campaign, scenario: Scenario, lead: ShipEntry) -> tuple[dict[str, Vessel], set[str]]:
    """The vessels that sail, and the ships that the scenario cannot do without, even if they are in port."""
    needed = {name.casefold() for goal in scenario.objective for name in goal.ships}
    if all(vessel.in_port for vessel in campaign.ship):
        needed.add(lead.name.casefold())
    fleet = {vessel.name.casefold(): vessel for vessel in campaign.ship}
    return {name: vessel for name, vessel in fleet.items() if not vessel.in_port or name in needed}, needed


def free_name(name: str, taken: list[str]) -> str:
    folded, numbered = {each.casefold() for each in taken}, (f"{name[: MAX_NAME - 5]} {n}" for n in count(2))
    return name if name.casefold() not in folded else next(each for each in numbered if each.casefold() not in folded)


def _without_namesakes(scenario: Scenario, campaign: Campaign, side: str) -> Scenario:
    """Nothing else can share a name with one of the party's, as when a prize meets its old scenario again."""
    own = {entry.name.casefold() for entry in scenario.ship if entry.side.casefold() == side}
    clashing = {name.casefold() for name in campaign.unit_names} - (
        own & {each.name.casefold() for each in campaign.ship}
    )
    for name in scenario.unit_names:
        if name.casefold() in clashing:
            scenario = _renamed(scenario, name, free_name(name, scenario.unit_names + campaign.unit_names))
    return scenario


def _under_new_names(scenario: Scenario, campaign: Campaign, side: str) -> Scenario:
    present = {name.casefold() for name in campaign.unit_names}
    for vessel in campaign.ship:
        own = {entry.name.casefold() for entry in scenario.ship if entry.side.casefold() == side}
        earlier = [name for name in vessel.formerly if name.casefold() in own - present]
        if earlier and vessel.name.casefold() not in own:
            scenario = _renamed(scenario, earlier[0], vessel.name)
    return scenario


def _renamed(scenario: Scenario, old: str, new: str) -> Scenario:
    def now(name: str) -> str:
        return new if name.casefold() == old.casefold() else name

    ships = (
        replace(
            entry,
            name=now(entry.name),
            squadron=tuple(replace(flight, name=now(flight.name)) for flight in entry.squadron),
        )
        for entry in scenario.ship
    )
    lone = (replace(flight, name=now(flight.name)) for flight in scenario.squadron)
    return following(replace(scenario, ship=tuple(ships), squadron=tuple(lone)), {old: new})


def _beside(lead: ShipEntry, vessel: Vessel, place: int) -> ShipEntry:
    spot = moved(lead, 90 if place % 2 else -90, FORMATION_GAP * (1 + place // 2))
    return ShipEntry(
        vessel.name, vessel.sheet, lead.side, spot.x, spot.y, lead.heading, lead.hidden, arrives=lead.arrives
    )


def _as_it_is(entry: ShipEntry, vessel: Vessel, sheets: dict[str, Sheet], campaign: Campaign) -> ShipEntry:
    """The scenario gives the place, and the vessel the rest. One that has no officers yet takes the
    scenario's, if they are of the party and were posted to a ship of its class."""
    ship = as_ship(vessel, sheets[vessel.sheet])
    people = {name.casefold() for name in campaign.people}
    keeps_posts = entry.sheet.casefold() == vessel.sheet.casefold() and not vessel.officers
    keeps_posts = keeps_posts and all(name.casefold() in people for name in entry.posts.values())
    suited = suited_to(ship, replace(entry, officers={**vessel.officers}))
    flights = (each for each in vessel.squadron if each.lost < each.fighters)
    return replace(
        entry,
        name=vessel.name,
        sheet=vessel.sheet,
        bridge=vessel.has_bridge,
        officers=entry.officers if keeps_posts else suited.officers,
        command=entry.command if keeps_posts else vessel.command,
        tactics=entry.tactics if keeps_posts else vessel.tactics,
        carrier=suited.carrier,
        picture=vessel.picture or (entry.picture if entry.sheet.casefold() == vessel.sheet.casefold() else None),
        party=None,
        aboard=(),
        effect=(*vessel.effect, *(each for each in entry.effect if each not in vessel.effect)),
        damage=ship.damage,
        damage_in=ship.damage_in,
        shots_fired=ship.shots_fired,
        squadron=tuple(SquadronEntry(each.name, each.sheet, each.fighters - each.lost) for each in flights),
    )


def _crewed(ships: list[ShipEntry], lead: str, campaign: Campaign) -> tuple[ShipEntry, ...]:
    """Someone whom the scenario puts on another ship leaves their post for it. Whoever has none sails on the lead."""
    own = {vessel.name for vessel in campaign.ship}
    lent = {name for entry in ships if entry.name not in own for name in _people_on(entry)}
    ships = [
        replace(entry, officers={post: name for post, name in entry.posts.items() if name.casefold() not in lent})
        if entry.name in own
        else entry
        for entry in ships
    ]
    posted = {name for entry in ships for name in _people_on(entry)}
    idle = tuple(name for name in campaign.people if name.casefold() not in posted)
    return tuple(
        replace(entry, aboard=(*entry.aboard, *idle)) if entry.name.casefold() == lead.casefold() else entry
        for entry in ships
    )


def _people_on(entry: ShipEntry) -> list[str]:
    return [name.casefold() for name in (*entry.posts.values(), *entry.aboard)]
