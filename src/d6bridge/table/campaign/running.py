"""Carrying out a campaign's commands, inside the table's transaction."""

from __future__ import annotations

from typing import TYPE_CHECKING

from d6bridge.errors import Forbidden
from d6bridge.rules.campaign.record import Campaign
from d6bridge.store.campaign_battle import battle_key
from d6bridge.table.battle.game import Game
from d6bridge.table.campaign import battles, commands, mending, players
from d6bridge.table.campaign.changes import changed
from d6bridge.table.people import Actor, Unsure

if TYPE_CHECKING:
    from d6bridge.table.table import Table


def carry_out(table: Table, actor: Actor, command: commands.CampaignCommand, sure: bool | None) -> None:
    campaigns = table.campaigns
    match command:
        case commands.ForceRepair() | commands.PushRepair() | commands.RollRepair() | commands.CloseRepair():
            return mending.carry_out(table, actor, command, sure)
        case commands.BeginRepair():
            return mending.begin(table, campaigns.find(command.campaign), command, sure)
        case commands.DeleteCampaign():
            campaigns.library.delete(Campaign, command.campaign)
            return mending.close(table, "") if campaigns.showing.campaign == command.campaign else None
        case commands.PlayAs():
            return players.play_as(table, actor, players.campaign_for(table, actor, command.campaign), command)
        case commands.Improve():
            before = players.campaign_for(table, actor, command.campaign)
            campaign, words = players.improved(table, actor, before, command)
            campaigns.save(name := campaign.name, campaign, words)
            if mending.can_go_on(table, campaign):
                return None
        case commands.OpenCampaign():
            name = campaigns.find(command.campaign).name
        case commands.UndoCampaign():
            name = campaigns.library.revert(Campaign, campaigns.find(command.campaign).name)
        case commands.NewCampaign(from_battle=False):
            name = campaigns.library.free_name(Campaign, command.name or "New campaign")
            _ask_if_numbered(command.name, name, sure)
            campaigns.save(name, Campaign(name, credits=0), "Begin")
        case commands.NewCampaign():
            founded = battles.founded(campaigns, _open_game(table, sure), command.name)
            _ask_if_numbered(command.name, founded.name, sure)
            campaigns.save(founded.name, founded, "Begin")
            name = _record(table, founded, _open_game(table, sure))
        case commands.RecordBattle():
            game = _open_game(table, sure)
            name = _record(table, _waiting_for(table, game), game)
        case commands.StartCampaignBattle():
            campaign = battles.sent_out(table, campaigns.find(command.campaign), command.scenario, command.seed)
            assert campaign.sortie
            campaigns.save(name := campaign.name, campaign, f"Start {campaign.sortie.scenario}")
        case commands.UnpackBattle():
            campaign = battles.unpacked(table, campaigns.find(command.campaign))
            campaigns.save(name := campaign.name, campaign, "Open the battle from the file")
        case _:
            campaign, words = changed(campaigns, campaigns.find(command.campaign), command)
            if isinstance(command, commands.AddVessel):
                _ask_if_numbered(command.name, campaign.ship[-1].name, sure)
            campaigns.save(command.campaign, campaign, words)
            name = campaign.name
    return mending.make_way(table, campaigns.find(name))


def _ask_if_numbered(wanted: str | None, given: str, sure: bool | None) -> None:
    if sure is False and wanted and wanted != given:
        raise Unsure(f"There is a {wanted} already. Call this one {given}?")


def _open_game(table: Table, sure: bool | None) -> Game:
    if table.game is None or table.game.battle.bridges:
        raise Forbidden("No battle is on the table.")
    if sure is False and table.game.battle.phase != "over":
        raise Unsure("This battle is not over. Record it as it stands?")
    return table.game


def _waiting_for(table: Table, game: Game) -> Campaign:
    campaign = battles.campaign_of(table.campaigns, game)
    if campaign is None:
        raise Forbidden("No campaign is waiting for this battle. You can start one from it.")
    if not campaign.is_waiting_for(battle_key(game.journal)):
        raise Forbidden(f"{campaign.name} has already recorded this battle. To record it again, undo that first.")
    return campaign


def _record(table: Table, campaign: Campaign, game: Game) -> str:
    recorded = battles.written_back(table.campaigns, campaign, game)
    table.campaigns.save(campaign.name, recorded, f"Record {game.battle.name}")
    return campaign.name
