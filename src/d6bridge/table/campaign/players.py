"""Who plays which of a campaign's characters, and what they may do for them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from d6bridge.errors import Forbidden
from d6bridge.rules.campaign import advancement
from d6bridge.rules.campaign.fleet import person
from d6bridge.rules.campaign.record import Campaign
from d6bridge.rules.schema import to_json
from d6bridge.rules.setup.people import Character
from d6bridge.store.identities import Identities
from d6bridge.table.campaign import commands
from d6bridge.table.people import Actor, NotYours

if TYPE_CHECKING:
    from d6bridge.table.table import Table

_NOTE = "played_by"  # a player's id, or nothing for nobody, by the character's identity


def players_of(table: Table, campaign: Campaign) -> dict[str, str]:
    """A character is played by whoever said so, or sat at their station in the last battle, or has their name."""
    claims = {name: id for id, name in table.lobby.players.items()}
    if game := table.game:
        rename = game.journal.renaming()
        for ship in game.battle.ships.values():
            seated = game.seated(ship.name)
            claims |= {rename(Character, name): seated[post] for post, name in ship.officers.items() if post in seated}
    claims |= table.task.players
    said, identities = _said(table), Identities(table.database)
    for name in campaign.people if said else ():
        if (id := said.get(str(identities.find(Character, name)))) == "" or id in table.lobby.players:
            claims[name] = id or ""
    return {name: claims[name] for name in campaign.people if claims.get(name) in table.lobby.players}


def campaign_for(table: Table, actor: Actor, name: str) -> Campaign:
    """Players know only of the campaign that is open."""
    if not actor.is_gamemaster and name.casefold() != table.campaigns.showing.campaign.casefold():
        raise NotYours("That is not the campaign that the gamemaster has open.")
    return table.campaigns.find(name)


def play_as(table: Table, actor: Actor, campaign: Campaign, command: commands.PlayAs) -> None:
    name = person(campaign, command.character)
    player = players_of(table, campaign).get(name)
    if command.playing and actor.is_gamemaster:
        raise Forbidden("The gamemaster can already act for any character.")
    if player not in (None, actor.id) and not actor.is_gamemaster:
        raise NotYours(f"{table.name_of(player)} plays {name}. They or the gamemaster can change that.")
    number, _ = Identities(table.database).of(Character, name)
    table.database.put_note(_NOTE, to_json(_said(table) | {str(number): actor.id if command.playing else ""}))


def improved(table: Table, actor: Actor, campaign: Campaign, command: commands.Improve) -> tuple[Campaign, str]:
    name = person(campaign, command.character)
    if not actor.is_gamemaster and players_of(table, campaign).get(name) != actor.id:
        raise NotYours(f"Only the player of {name}, or the gamemaster, can raise their skills.")
    character = campaign.as_played(table.catalog.find(Character, name))
    lesson = advancement.lesson_in(character, command.skill, command.attribute)
    return advancement.improved(campaign, character, lesson), f"Raise {name}'s {lesson.skill}"


def _said(table: Table) -> dict[str, str]:
    return table.database.read_note(_NOTE, dict[str, str], {})
