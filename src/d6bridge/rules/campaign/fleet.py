"""Changes that the gamemaster makes to the party and its ships."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.campaign.accounts import paid
from d6bridge.rules.campaign.record import MAX_FORMER_NAMES, Campaign, Flight, Vessel
from d6bridge.rules.campaign.sortie import free_name
from d6bridge.rules.schema import MAX_NAME
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.stations import Station

T = TypeVar("T")


def with_class(name: str, sheet: str) -> str:
    return name if sheet in name else f"{name} ({sheet})"


def with_ship(campaign: Campaign, name: str, sheet: str, price: int = 0) -> Campaign:
    vessel = Vessel(free_name(name, campaign.taken_names), sheet)
    line = f"{with_class(vessel.name, sheet)} joined the party's ships{_bought_for(price)}."
    return replace(paid(campaign, price), ship=(*campaign.ship, vessel)).noted(line)


def with_flight(campaign: Campaign, vessel: Vessel, sheet: str, fighters: int, price: int = 0) -> Campaign:
    flight = Flight(free_name(f"{sheet} flight"[:MAX_NAME], campaign.taken_names), sheet, fighters)
    campaign = paid(campaign, price).with_vessel(replace(vessel, squadron=(*vessel.squadron, flight)))
    return campaign.noted(f"{flight.name} joined {vessel.name}{_bought_for(price)}.")


def without_flight(campaign: Campaign, vessel: Vessel, name: str) -> Campaign:
    flights = tuple(flight for flight in vessel.squadron if flight.name.casefold() != name.casefold())
    if flights == vessel.squadron:
        raise Unreadable(unknown("squadron", name, [flight.name for flight in flights]))
    return campaign.with_vessel(replace(vessel, squadron=flights)).noted(f"{name} left {vessel.name}.")


def with_upgrade(campaign: Campaign, vessel: Vessel, effect: Effect, price: int) -> Campaign:
    if effect.name.casefold() in (each.name.casefold() for each in vessel.effect):
        raise Forbidden(f"{vessel.name} already has {effect.name}. Take that out first, or choose another name.")
    campaign = paid(campaign, price).with_vessel(replace(vessel, effect=(*vessel.effect, effect)))
    return campaign.noted(f"{vessel.name} now has {effect.name} ({effect.does}){_bought_for(price)}.")


def without_upgrade(campaign: Campaign, vessel: Vessel, name: str) -> Campaign:
    kept = tuple(effect for effect in vessel.effect if effect.name.casefold() != name.casefold())
    if kept == vessel.effect:
        raise Unreadable(unknown("upgrade", name, [effect.name for effect in kept]))
    return campaign.with_vessel(replace(vessel, effect=kept)).noted(f"{vessel.name} no longer has {name}.")


def _bought_for(price: int) -> str:
    return f", for {price:,} credits" if price else ""


def sold(campaign: Campaign, vessel: Vessel, price: int) -> Campaign:
    ships = tuple(other for other in campaign.ship if other.name != vessel.name)
    line = f"Sold {vessel.name} for {price:,} credits." if price else f"Parted with {vessel.name}."
    return replace(paid(campaign, -price), ship=ships).without(vessel.name, *vessel.formerly).noted(line)


def renamed(campaign: Campaign, vessel: Vessel, name: str) -> Campaign:
    if name.casefold() in {each.casefold() for each in campaign.taken_names} - {vessel.name.casefold()}:
        raise Unreadable(f"More than one ship or squadron is named {name!r}. Give each its own name.")
    earlier = [each for each in (*vessel.formerly, vessel.name) if each.casefold() != name.casefold()]
    now = replace(vessel, name=name, formerly=(*earlier[:1], *earlier[1:][1 - MAX_FORMER_NAMES :]))
    ships = tuple(now if other.name == vessel.name else other for other in campaign.ship)
    return replace(campaign, ship=ships).noted(f"{vessel.name} is now called {name}.")


def person(campaign: Campaign, name: str) -> str:
    """As the campaign spells it."""
    if found := next((each for each in campaign.people if each.casefold() == name.casefold()), None):
        return found
    raise Unreadable(unknown("member of the party", name, campaign.people))


def with_people(campaign: Campaign, names: Iterable[str]) -> Campaign:
    present = {name.casefold() for name in campaign.people}
    return replace(campaign, people=(*campaign.people, *(name for name in names if name.casefold() not in present)))


def without_person(campaign: Campaign, name: str) -> Campaign:
    sortie = campaign.sortie
    return replace(
        campaign,
        sortie=sortie and replace(sortie, left=tuple(dict.fromkeys((*sortie.left, name)))),
        people=tuple(other for other in campaign.people if other != name),
        points=_without(campaign.points, name),
        skills=_without(campaign.skills, name),
        trained=_without(campaign.trained, name),
        ship=tuple(_relieved(vessel, name) for vessel in campaign.ship),
    )


def _without(table: dict[str, T], name: str) -> dict[str, T]:
    return {other: value for other, value in table.items() if other != name.lower()}


def posted(campaign: Campaign, vessel: Vessel, station: Station, name: str | None) -> Campaign:
    """Someone may hold several stations, but on one ship only. With no name, the station goes to the crew."""
    officers = {post: holder for post, holder in vessel.officers.items() if post != station}
    stated = {post: code for post, code in vessel.command.items() if post != station}
    if name:
        campaign = replace(campaign, ship=tuple(_relieved(other, name) for other in campaign.ship))
        officers[station] = name
    return campaign.with_vessel(replace(vessel, officers=officers, command=stated))


def _relieved(vessel: Vessel, name: str) -> Vessel:
    staying = {post: holder for post, holder in vessel.officers.items() if holder.casefold() != name.casefold()}
    return replace(vessel, officers=staying)
