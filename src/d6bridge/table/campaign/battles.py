"""A campaign's battles: starting one with the party as it is, and writing it back."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from d6bridge.errors import D6Error, Forbidden
from d6bridge.formats import toml
from d6bridge.formats.kinds import Entry
from d6bridge.formats.references import key_of, references
from d6bridge.rules.campaign import aftermath
from d6bridge.rules.campaign.record import Campaign, Sortie
from d6bridge.rules.campaign.sortie import with_party
from d6bridge.rules.campaign.wear import rearmed, weapons_renamed
from d6bridge.rules.schema import MAX_NAME
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.rules.state import Battle
from d6bridge.store.campaign_battle import as_named_now, battle_key, unpacked_battle
from d6bridge.table.battle.dispatch import game_after
from d6bridge.table.battle.game import Game
from d6bridge.table.campaign.shelf import Campaigns
from d6bridge.table.commands import Sit
from d6bridge.table.people import Actor
from d6bridge.table.preparation.officers import is_fighter, seated
from d6bridge.table.views.ending import battle_report

if TYPE_CHECKING:
    from d6bridge.table.table import Table


def campaign_of(campaigns: Campaigns, game: Game) -> Campaign | None:
    """The one that is waiting for this battle, or else has recorded it."""
    key, shown = battle_key(game.journal), campaigns.showing.campaign
    known = [each for each in campaigns.readable() if each.is_waiting_for(key) or each.has_recorded(key)]
    return max(known, key=lambda each: (each.name == shown, each.is_waiting_for(key)), default=None)


def sent_out(table: Table, campaign: Campaign, name: str | None, seed: int | None) -> Campaign:
    """Puts a battle on the table, and returns the campaign that waits for it."""
    if campaign.sortie:
        raise Forbidden(f"{campaign.name} is still waiting for {campaign.sortie.scenario}. Record it or call it off.")
    name = name or (campaign.next_episode.scenario if campaign.next_episode else None)
    if not name:
        raise Forbidden(f"{campaign.name} has no more battles planned. Choose a scenario.")
    planned = table.catalog.find(Scenario, name)
    if not any(entry.side.casefold() == planned.player_sides[0].casefold() for entry in planned.ship):
        raise Forbidden(f"The players have no ship in {planned.name}, so there is no place for the party.")
    scenario, ships = with_party(planned, campaign, table.campaigns.sheets(*campaign.ship))
    improved = (each for each in table.campaigns.people(campaign) if each.name.lower() in campaign.skills)
    scenario = toml.within_limits(replace(scenario, character=tuple(improved)))
    scenario = table.catalog.under_rules(scenario, campaign.rules)
    before, game = table.game, table.new_game(_with_posts(table.catalog.completed(scenario), ships), seed)
    table.game = _reseated(table, before, game, ships) if before else game
    side = game.battle.ships[ships[0]].side
    return replace(campaign, sortie=Sortie(battle_key(game.journal), planned.name, side, ships))


def unpacked(table: Table, campaign: Campaign) -> Campaign:
    """Puts the battle that came in the campaign's file on the table, and returns the campaign that waits for it."""
    if not (campaign.sortie and campaign.sortie.packed):
        raise Forbidden(f"No battle came in the file of {campaign.name}, or it has been opened already.")
    table.game = table.game_from_file(unpacked_battle(table.database, campaign.sortie))
    return replace(campaign, sortie=replace(campaign.sortie, battle=battle_key(table.game.journal), packed="", cast={}))


def _with_posts(scenario: Scenario, ships: tuple[str, ...]) -> Scenario:
    """On a ship of the party's that has no officers yet, those aboard take the stations that suit them. A fighter
    that has no pilot goes to someone who has no station."""
    sheets, entries = {sheet.name: sheet for sheet in scenario.sheets}, {entry.name: entry for entry in scenario.ship}
    passengers = {person for ship in ships for person in entries[ship].aboard}
    posted = {person for entry in scenario.ship for person in entry.posts.values()}
    empty = [entries[ship] for ship in ships if not entries[ship].officers]
    for entry in sorted(empty, key=lambda entry: is_fighter(sheets[entry.sheet])):
        free = (passengers if is_fighter(sheet := sheets[entry.sheet]) else set(entry.aboard)) - posted
        entries[entry.name] = seated(entry, sheet, [each for each in scenario.character if each.name in free])
        posted |= set(entries[entry.name].posts.values())
    for ship in ships:
        entries[ship] = replace(
            entries[ship], aboard=tuple(name for name in entries[ship].aboard if name not in posted)
        )
    return replace(scenario, ship=tuple(entries.values()))


def _reseated(table: Table, before: Game, game: Game, ships: tuple[str, ...]) -> Game:
    """Players keep their stations from the last battle, and the table its way of rolling."""
    game = game.with_seating(real_dice=before.seating.real_dice)
    for ship in ships:
        for station, player in before.seated(ship).items():
            with suppress(D6Error):  # the ship may be of another class now
                game = game_after(game, Actor(player, table.name_of(player)), Sit(ship, station), None)
    return game


def founded(campaigns: Campaigns, game: Game, name: str | None) -> Campaign:
    """A new campaign, waiting for a battle which began without one."""
    journal = game.journal
    if known := campaign_of(campaigns, game):
        raise Forbidden(f"This battle is already part of {known.name}.")
    sortie = aftermath.whole_side(battle_key(journal), journal.scenario, journal.opening)
    name = campaigns.library.free_name(Campaign, name or f"Voyages of the {sortie.ships[0]}"[:MAX_NAME])
    rules = journal.scenario.rules and journal.renaming()(RuleSet, journal.scenario.rules)
    rules = rules if rules and campaigns.catalog.get(RuleSet, rules) else None
    return Campaign(name, aftermath.starting_purse(sortie, journal.opening), sortie=sortie, rules=rules)


def written_back(campaigns: Campaigns, campaign: Campaign, game: Game) -> Campaign:
    """The library may have been edited since the battle took its copies."""
    assert campaign.sortie
    sailed, (headline, story) = campaign.sortie.ships, battle_report(game, campaign.sortie.side)
    scenario, opening, battle = as_named_now(game.journal, game.battle)
    campaign = aftermath.recorded(campaign, scenario, opening, battle, f"{battle.name}: {headline}", story)
    _keep_unknown_records(campaigns, campaign, scenario, battle)
    for vessel in campaign.ship:
        if (vessel.name in sailed or vessel.prize) and (ship := battle.ships.get(vessel.name)):
            weapons = weapons_renamed(ship.sheet, campaigns.catalog.find(Sheet, vessel.sheet))
            campaign = campaign.with_vessel(rearmed(vessel, weapons))
    return campaign


def _keep_unknown_records(campaigns: Campaigns, campaign: Campaign, scenario: Scenario, battle: Battle) -> None:
    """A battle from a file has classes and characters of its own, which the campaign must be able to name."""
    sheets = {sheet.name: sheet for sheet in (*(unit.sheet for unit in battle.units()), *scenario.sheets)}
    people = {person.name: person for ship in battle.ships.values() for person in ship.aboard.values()}
    people |= {person.name: person for person in scenario.character}
    used, library = references(campaign), campaigns.library
    copies: list[Entry] = [*sheets.values(), *people.values()]
    library.add(
        each for each in copies if (key := key_of(type(each), each.name)) in used and not library.is_taken(*key)
    )
