"""From a battle back into its campaign: damage, losses, prizes, points and a report."""

from collections.abc import Sequence

from msgspec.structs import replace

from d6bridge.errors import Forbidden
from d6bridge.rules.campaign.accounts import paid, points_text, with_points_added
from d6bridge.rules.campaign.fleet import with_class, without_person
from d6bridge.rules.campaign.record import DAY, LONGEST_LINE, MAX_REPORT_LINES, Campaign, Flight, Report, Sortie, Vessel
from d6bridge.rules.campaign.repairs import price_of, repairs_of
from d6bridge.rules.campaign.sortie import free_name
from d6bridge.rules.campaign.wear import worn_as
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.people import Character
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.shipyard import has_unusual_bridge
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship

STARTING_PURSE = 0.25  # of the price of the party's ships, in a campaign that grows out of a battle


def whole_side(key: str, scenario: Scenario, opening: Battle) -> Sortie:
    """For a battle that no campaign started: the party's ships are those with named people aboard, else all."""
    side = scenario.player_sides[0]
    own = [ship for ship in opening.ships.values() if ship.side == side]
    if not own:
        raise Forbidden("The players have no ship in this battle to carry into a campaign.")
    return Sortie(key, scenario.name, side, tuple(ship.name for ship in [ship for ship in own if ship.aboard] or own))


def starting_purse(sortie: Sortie, opening: Battle) -> int:
    return round(STARTING_PURSE * sum(price_of(opening.ships[name].sheet) for name in sortie.ships))


def holder(battle: Battle, ship: Ship) -> str | None:
    """The side that has a ship once the battle ends, if any does. One that surrendered goes to the winner."""
    if ship.status == "destroyed" or _is_breaking_up(ship):
        return None
    return battle.winner if ship.status == "surrendered" else ship.side


def _is_breaking_up(ship: Ship) -> bool:
    return ship.doom is not None and ship.doom[0] == "breaking up"


def _loss(ship: Ship) -> str:
    fate = (
        "broke up" if _is_breaking_up(ship) else "surrendered" if ship.status == "surrendered" else f"was {ship.status}"
    )
    return f"{ship.name} {fate}."


def _first_side(ship: Ship, opening: Battle) -> str:
    return opening.ships[ship.name].side if ship.name in opening.ships else ship.captured_from or ship.side


def recorded(
    campaign: Campaign, scenario: Scenario, opening: Battle, battle: Battle, title: str, story: Sequence[str]
) -> Campaign:
    """The campaign after the battle that it was waiting for. `story` is how that went, for the report."""
    sortie = campaign.sortie
    if sortie is None:
        raise Forbidden(f"{campaign.name} is not waiting for a battle.")
    held = {name: ship for name, ship in battle.ships.items() if holder(battle, ship) == sortie.side}
    kept, lost = [held[name] for name in sortie.ships if name in held], [n for n in sortie.ships if n not in held]
    taken = [ship for ship in held.values() if _first_side(ship, opening) != sortie.side]
    lines = [_loss(battle.ships[name]) for name in lost]
    lines += [_condition(ship, opening, battle) for ship in kept]
    lines += [f"{with_class(ship.name, ship.sheet.name)} is taken as a prize." for ship in taken]
    fleet = {vessel.name: vessel for vessel in campaign.ship if vessel.name not in lost}
    gone = [*lost, *(name for vessel in campaign.ship if vessel.name in lost for name in vessel.formerly)]
    campaign = replace(campaign, ship=tuple(fleet.values()), sortie=None, trained={}).without(*gone)
    for ship in kept:
        vessel = _vessel(ship, fleet.get(ship.name), scenario, battle)
        campaign = campaign.with_vessel(vessel) if ship.name in fleet else _with_newcomer(campaign, vessel)
    for ship in taken:
        prize = replace(_vessel(ship, None, Scenario(), battle), prize=True, in_port=True, officers={}, squadron=())
        campaign = _with_newcomer(campaign, prize)
    left = [name for name in sortie.left if name not in campaign.people]
    for before in _party(campaign, sortie, opening):
        spent = _spent(before, battle)
        campaign = with_points_added(_joined(campaign, before), before, -spent[0], -spent[1])
        lines += [f"{before.name} spent {points_text(*spent)}."] if any(spent) else []
    for name in left:
        campaign = without_person(campaign, name)
    if episode := campaign.planned(sortie.scenario):
        reward = episode.reward * (battle.winner == sortie.side)
        episodes = tuple(replace(each, played=True) if each is episode else each for each in campaign.episode)
        campaign = replace(paid(campaign, -reward, episode.days * DAY), episode=episodes)
        lines[:0] = [f"The party earned {reward:,} credits."] if reward else []
    told = [*lines, *story][:MAX_REPORT_LINES]
    report = Report(title[:LONGEST_LINE], campaign.day, tuple(line[:LONGEST_LINE] for line in told), sortie.battle)
    return replace(campaign, report=(*campaign.report, report))


def _with_newcomer(campaign: Campaign, vessel: Vessel) -> Campaign:
    taken = campaign.unit_names
    for name in (vessel.name, *(flight.name for flight in vessel.squadron)):
        taken.append(free_name(name, taken))
    name, *flights = taken[len(campaign.unit_names) :]
    squadron = tuple(replace(flight, name=name) for flight, name in zip(vessel.squadron, flights, strict=True))
    return replace(campaign, ship=(*campaign.ship, replace(vessel, name=name, squadron=squadron)))


def _vessel(ship: Ship, before: Vessel | None, scenario: Scenario, battle: Battle) -> Vessel:
    entry = next((entry for entry in scenario.ship if entry.name == ship.name), None)
    flown = {name: battle.squadrons[name] for name in ship.squadrons}
    vessel = before or Vessel(
        ship.name,
        ship.sheet.name,
        bridge=has_unusual_bridge(ship),
        squadron=tuple(Flight(name, squadron.sheet.name, squadron.launched) for name, squadron in flown.items()),
        effect=entry.effect if entry else (),
        picture=entry.picture if entry else None,
    )
    flights = (
        replace(flight, lost=flight.fighters - flown[flight.name].fighters) if flight.name in flown else flight
        for flight in vessel.squadron
    )
    return replace(
        worn_as(vessel, ship),
        in_port=False,
        officers=vessel.officers or _posted(ship, entry),
        command=entry.command if entry else {},
        tactics=entry.tactics if entry else None,
        attempts={},
        squadron=tuple(flights),
    )


def _posted(ship: Ship, entry: ShipEntry | None) -> dict[Station, str]:
    """Without the seats that a small craft's pilot only covers, which go with the helm to whoever takes it next."""
    given = {"pilot", *entry.posts} if entry else ship.officers
    return {station: name for station, name in ship.officers.items() if station in given}


def _condition(ship: Ship, opening: Battle, battle: Battle) -> str:
    systems = ", ".join(repair.system.lower() for repair in repairs_of(ship, {}))
    fighters = sum(opening.squadrons[name].fighters - battle.squadrons[name].fighters for name in ship.squadrons)
    state = f"needs repairs to: {systems}" if systems else "is undamaged"
    return f"{ship.name} {state}." + f" It lost {counted(fighters, 'fighter')}." * bool(fighters)


def _party(campaign: Campaign, sortie: Sortie, opening: Battle) -> list[Character]:
    """Everyone who sailed on the party's ships or is of the party, as they began."""
    people = {name.casefold() for name in campaign.people}
    sailed = {
        name: character
        for ship in opening.ships.values()
        for name, character in ship.aboard.items()
        if ship.name in sortie.ships or (ship.side == sortie.side and name.casefold() in people)
    }
    return list(sailed.values())


def _spent(before: Character, battle: Battle) -> tuple[int, int]:
    """A party that is named on several ships is aboard each, and may have spent points on any."""
    ended = [ship.aboard[before.name] for ship in battle.ships.values() if before.name in ship.aboard]
    return (
        sum(before.character_points - after.character_points for after in ended),
        sum(before.force_points - after.force_points for after in ended),
    )


def _joined(campaign: Campaign, character: Character) -> Campaign:
    """A newcomer brings the points that they began the battle with."""
    if character.name.casefold() in map(str.casefold, campaign.people):
        return campaign
    points = campaign.points | {character.name.lower(): character.points}
    return replace(campaign, people=(*campaign.people, character.name), points=points)
