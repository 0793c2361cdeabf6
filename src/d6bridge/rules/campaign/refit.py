"""Making a ship fit to fight again: repairs, ammunition and fighters."""

from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.campaign.accounts import paid, time_text
from d6bridge.rules.campaign.record import DAY, HOUR, Campaign, Vessel
from d6bridge.rules.campaign.repairs import MAKESHIFT_TOOLS, SHORT_OF_PARTS, Repair, price_of, repairs_of, weapon_price
from d6bridge.rules.campaign.wear import as_ship
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.setup.sheets import Sheet

RELOAD_SHARE = 0.1  # of a weapon's price, for all the shots that it holds
RESALE_SHARE = 0.5


class Supply(NamedTuple):
    """What can be bought with no roll: `amount` of the `full` load of a battery or a squadron, at a `price` each."""

    name: str
    noun: str
    amount: int
    full: int
    price: int
    minutes: int


def repairs_due(campaign: Campaign, vessel: Vessel, sheet: Sheet) -> list[Repair]:
    """A party that has no parts, or cannot pay for them, makes do: the repair is harder, and costs nothing."""
    repairs = []
    for repair in repairs_of(as_ship(vessel, sheet), vessel.attempts):
        is_short = _lacks_parts(campaign, repair) and not repair.replacement
        harder = MAKESHIFT_TOOLS * campaign.makeshift_tools + SHORT_OF_PARTS * is_short
        repairs.append(repair._replace(difficulty=repair.difficulty + harder, short_of_parts=is_short))
    return repairs


def repair_due(campaign: Campaign, vessel: Vessel, sheet: Sheet, system: str) -> Repair:
    due = {repair.system.casefold(): repair for repair in repairs_due(campaign, vessel, sheet)}
    if system.casefold() not in due:
        raise Unreadable(unknown(f"damaged system on {vessel.name}", system, [each.system for each in due.values()]))
    repair = due[system.casefold()]
    if repair.replacement and _lacks_parts(campaign, repair):
        lack = "no parts are to be had" if campaign.short_of_parts else f"the party has {campaign.credits:,}"
        raise Forbidden(f"A destroyed gun cannot be mended. Replacing it costs {repair.price:,} credits, and {lack}.")
    return repair


def _lacks_parts(campaign: Campaign, repair: Repair) -> bool:
    return campaign.short_of_parts or repair.price > campaign.credits


def attempted(campaign: Campaign, vessel: Vessel, repair: Repair, succeeded: bool, by: str) -> Campaign:
    """Every attempt takes its time. The parts are paid for only once they are in. `by` says who rolled, and what."""
    what, took = f"{vessel.name}'s {repair.system.lower()}", time_text(repair.minutes)
    if succeeded:
        how = "without parts" if repair.short_of_parts else f"for {repair.cost:,} credits"
        campaign = paid(campaign, repair.cost, repair.minutes).with_vessel(mended(vessel, repair))
        return campaign.noted(f"Mended {what} in {took}, {how}. {by}")
    attempts = vessel.attempts | {repair.system.lower(): vessel.attempts.get(repair.system.lower(), 0) + 1}
    campaign = paid(campaign, minutes=repair.minutes).with_vessel(replace(vessel, attempts=attempts))
    return campaign.noted(f"Failed to mend {what}, after {took}. {by}")


def mended(vessel: Vessel, repair: Repair) -> Vessel:
    parts = {part.casefold() for part in repair.parts}
    return replace(
        vessel,
        damage={part: points for part, points in vessel.damage.items() if part.casefold() not in parts},
        attempts={system: count for system, count in vessel.attempts.items() if system != repair.system.lower()},
    )


def made_whole(vessel: Vessel) -> Vessel:
    flights = tuple(replace(flight, lost=0) for flight in vessel.squadron)
    return replace(vessel, damage={}, shots_fired={}, attempts={}, squadron=flights)


def supplies_due(vessel: Vessel, sheets: dict[str, Sheet]) -> list[Supply]:
    """`sheets` has the classes of the vessel and its squadrons, by the names that it gives them."""
    sheet, supplies = sheets[vessel.sheet], []
    for name, fired in as_ship(vessel, sheet).shots_fired.items():
        battery = sheet.batteries[name]
        full, share = battery.weapon.ammo or fired, RELOAD_SHARE * battery.guns / battery.weapon.guns
        supplies.append(Supply(name, "shot", fired, full, round(weapon_price(sheet) * share / full), HOUR))
    flights = (flight for flight in vessel.squadron if flight.lost)
    return supplies + [Supply(f.name, "fighter", f.lost, f.fighters, price_of(sheets[f.sheet]), DAY) for f in flights]


def resupplied(campaign: Campaign, vessel: Vessel, supply: Supply, amount: int) -> Campaign:
    if amount > supply.amount:
        raise Forbidden(f"{supply.name} has room for only {counted(supply.amount, supply.noun)}.")
    name, left = supply.name.casefold(), supply.amount - amount
    fired = {battery: left if battery.casefold() == name else shots for battery, shots in vessel.shots_fired.items()}
    flights = tuple(replace(each, lost=left) if each.name.casefold() == name else each for each in vessel.squadron)
    vessel = replace(vessel, shots_fired={battery: n for battery, n in fired.items() if n}, squadron=flights)
    campaign = paid(campaign, amount * supply.price, supply.minutes).with_vessel(vessel)
    return campaign.noted(
        f"Bought {counted(amount, supply.noun)} for {supply.name}, for {amount * supply.price:,} credits."
    )


def resale_price(vessel: Vessel, sheet: Sheet) -> int:
    """What a buyer might offer: a share of the price when new, less the cost of the repairs."""
    repairs = sum(repair.cost for repair in repairs_of(as_ship(vessel, sheet), {}))
    return max(0, round(RESALE_SHARE * (price_of(sheet) - repairs)))
