"""The gamemaster's changes to a campaign between its battles, each with the words that its undo will show."""

from collections.abc import Iterator

from msgspec import UNSET
from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.campaign import fleet, plans, refit
from d6bridge.rules.campaign.accounts import paid, points_text, with_points_added
from d6bridge.rules.campaign.record import DAY, Campaign, Episode, Vessel
from d6bridge.rules.campaign.repairs import price_of
from d6bridge.rules.campaign.wear import as_ship, damaged
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.setup.people import Character, Party
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.table.campaign import commands
from d6bridge.table.campaign.shelf import Campaigns
from d6bridge.table.commands import changes_in
from d6bridge.table.preparation.lineup import require_fighters


def changed(campaigns: Campaigns, campaign: Campaign, command: commands.Change) -> tuple[Campaign, str]:
    catalog = campaigns.catalog
    match command:
        case commands.Award():
            return _awarded(campaigns, campaign, command)
        case commands.SetPoints():
            character = campaign.as_played(catalog.find(Character, fleet.person(campaign, command.character)))
            wanted = replace(character.points, **{k: v for k, v in changes_in(command).items() if k.endswith("points")})
            gained = wanted.character_points - character.character_points, wanted.force_points - character.force_points
            if not any(gained):
                return campaign, ""
            return _awarded(campaigns, campaign, commands.Award(campaign.name, *gained, character.name))
        case commands.CallOffBattle():
            if campaign.sortie is None:
                raise Forbidden(f"{campaign.name} is not waiting for a battle.")
            return replace(campaign, sortie=None), f"Call off {campaign.sortie.scenario}"
        case commands.ChangeCampaign(rules=str(name)):
            campaign, _ = changed(campaigns, campaign, replace(command, rules=None))
            return replace(campaign, rules=catalog.find(RuleSet, name).name if name else None), "Change the rules"
        case commands.ChangeCampaign():
            changes = {key: value for key, value in changes_in(command).items() if key != "campaign"}
            words = f"Rename {campaign.name}" if command.name else "Change the settings"
            return replace(campaign, **changes), words
        case commands.AddPeople():
            party = catalog.get(Party, command.name)
            names = party.names if party else (catalog.find(Character, command.name).name,)
            return fleet.with_people(campaign, names), f"Add {command.name}"
        case commands.RemovePerson():
            return fleet.without_person(campaign, fleet.person(campaign, command.name)), f"Remove {command.name}"
        case commands.AddVessel():
            sheet = catalog.find(Sheet, command.sheet)
            campaign = fleet.with_ship(campaign, command.name or sheet.name, sheet.name, _price(sheet, command.buy))
            return campaign, f"Add {campaign.ship[-1].name}"
        case commands.PlanBattle():
            episode = Episode(catalog.find(Scenario, command.scenario).name, command.days, command.reward)
            return replace(campaign, episode=(*campaign.episode, episode)), f"Plan {episode.scenario}"
        case commands.ChangePlan():
            terms = {key: value for key, value in changes_in(command).items() if key in ("days", "reward")}
            episode = replace(plans.planned_at(campaign, command.place), **terms)
            words = f"Change the plan for {episode.scenario}"
            return plans.replanned(campaign, command.place, episode, command.to), words
        case commands.DropPlan():
            words = f"Drop {plans.planned_at(campaign, command.place).scenario}"
            return plans.replanned(campaign, command.place, None), words
    vessel = campaign.vessel(command.ship)
    if campaign.sortie and vessel.name in campaign.sortie.ships:
        raise Forbidden(f"{vessel.name} is out in {campaign.sortie.scenario}. Record that battle or call it off first.")
    return _ship_changed(campaigns, campaign, vessel, command)


def _ship_changed(
    campaigns: Campaigns, campaign: Campaign, vessel: Vessel, command: commands.ShipChange
) -> tuple[Campaign, str]:
    match command:
        case commands.Resupply():
            due = {supply.name.casefold(): supply for supply in refit.supplies_due(vessel, campaigns.sheets(vessel))}
            if (supply := due.get(command.name.casefold())) is None:
                raise Unreadable(unknown("battery or squadron to fill", command.name, [s.name for s in due.values()]))
            return refit.resupplied(
                campaign, vessel, supply, command.amount or supply.amount
            ), f"Resupply {supply.name}"
        case commands.AddFlight():
            sheet = campaigns.catalog.find(Sheet, command.sheet)
            require_fighters(sheet)
            price = command.fighters * _price(sheet, command.buy)
            return fleet.with_flight(campaign, vessel, sheet.name, command.fighters, price), "Add a squadron"
        case commands.RemoveFlight():
            return fleet.without_flight(campaign, vessel, command.name), f"Remove {command.name}"
        case commands.MakeWhole():
            campaign = campaign.with_vessel(refit.made_whole(vessel)).noted(f"{vessel.name} was made whole.")
            return campaign, f"Make {vessel.name} whole"
        case commands.DamageVessel():
            ship = as_ship(vessel, campaigns.sheets(vessel)[vessel.sheet])
            after, line = damaged(vessel, ship, command.part, command.lost)
            return campaign.with_vessel(after).noted(line), f"Change {vessel.name}'s {command.part.lower()}"
        case commands.FitUpgrade():
            return fleet.with_upgrade(campaign, vessel, command.effect, command.price), f"Fit {command.effect.name}"
        case commands.RemoveUpgrade():
            return fleet.without_upgrade(campaign, vessel, command.name), f"Remove {command.name}"
        case commands.SellVessel():
            return fleet.sold(campaign, vessel, command.price), f"Sell {vessel.name}"
        case commands.PostOfficer():
            name = command.character and fleet.person(campaign, command.character)
            return fleet.posted(campaign, vessel, command.station, name), f"Change {vessel.name}'s officers"
        case commands.ChangeVessel():
            if command.picture is not UNSET:
                campaign = campaign.with_vessel(vessel := replace(vessel, picture=command.picture))
                if command.in_port is None and not command.name:
                    return campaign, f"Change {vessel.name}'s picture"
            if command.in_port is not None:
                campaign = campaign.with_vessel(replace(vessel, in_port=command.in_port))
            if command.name and command.name != vessel.name:
                return fleet.renamed(campaign, vessel, command.name), f"Rename {vessel.name}"
            return campaign, f"Leave {vessel.name} in port" if command.in_port else f"Bring {vessel.name} along"


def _price(sheet: Sheet, is_bought: bool) -> int:
    as_ship(Vessel(sheet.name, sheet.name), sheet)  # which refuses a class that cannot fight
    return price_of(sheet) if is_bought else 0


def _awarded(campaigns: Campaigns, campaign: Campaign, award: commands.Award) -> tuple[Campaign, str]:
    to = award.to and fleet.person(campaign, award.to)
    clauses = [
        *_points_awarded(campaigns.people(campaign), to, award),
        award.credits and f"The party {'gained' if award.credits > 0 else 'spent'} {abs(award.credits):,} credits",
        award.days and (f"{counted(award.days, 'day')} passed" if award.days > 0 else "The date was put back"),
    ]
    for character in campaigns.people(campaign):
        if to in (None, character.name):
            campaign = with_points_added(campaign, character, award.character_points, award.force_points)
    words = ". ".join(str(clause) for clause in (*clauses, award.note.rstrip(".")) if clause)
    if not words:
        has_points = award.character_points or award.force_points
        raise Unreadable("Nobody has such points to give up." if has_points else "Give some points, credits or days.")
    return paid(campaign, -award.credits, award.days * DAY).noted(f"{words}."), words[:200]


def _points_awarded(people: list[Character], to: str | None, award: commands.Award) -> Iterator[str]:
    """What really changes hands, since nobody gives up more than they have."""
    alike: dict[tuple[int, int], list[str]] = {}
    for each in people:
        if to in (None, each.name):
            change = max(award.character_points, -each.character_points), max(award.force_points, -each.force_points)
            alike.setdefault(change, []).append(each.name)
    for change, names in alike.items():
        who = "Everyone" if not to and len(alike) == 1 else ", ".join(names)
        for verb, sign in (("gained", 1), ("gave up", -1)):
            if points := points_text(*(max(0, sign * amount) for amount in change)):
                yield f"{who} {verb} {points}"
