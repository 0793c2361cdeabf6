"""The table: one open battle, the people round it, and the promise that what it acknowledges is on disk."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from time import perf_counter

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.actions import SetOfficer
from d6bridge.rules.deployment import start
from d6bridge.rules.schema import to_json
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.store.battles import Battles, Journal
from d6bridge.store.connection import Damaged
from d6bridge.store.database import Database
from d6bridge.store.library import Library
from d6bridge.table import commands
from d6bridge.table.battle import seats
from d6bridge.table.battle.dispatch import game_after
from d6bridge.table.battle.flow import next_chore, without_waiting_rolls
from d6bridge.table.battle.game import Game
from d6bridge.table.battle.reinforcing import reinforced
from d6bridge.table.battle.saving import load_game, save_game
from d6bridge.table.campaign import mending, running
from d6bridge.table.campaign.commands import CampaignCommand
from d6bridge.table.campaign.shelf import Campaigns
from d6bridge.table.combined import task_commands
from d6bridge.table.combined.task import TeamTask, task_after
from d6bridge.table.commands import Command
from d6bridge.table.confirmations import Tap, doubt_about, doubt_about_second_tap
from d6bridge.table.ideas.commands import IdeaCommand
from d6bridge.table.ideas.handling import after_idea
from d6bridge.table.lone_bridge.commands import AddEnemyBridge, BridgeCommand, StartBridge
from d6bridge.table.lone_bridge.dispatch import bridge_after
from d6bridge.table.lone_bridge.starting import opening, with_enemy
from d6bridge.table.people import GAMEMASTER, WATCHER, Actor, NotYours, Stale, Unsure
from d6bridge.table.staleness import scopes_changed, scopes_of

MAX_PLAYERS = 500
MAX_DEVICES = 10  # for each player, besides the one that they joined on


class Lobby(Struct, frozen=True):
    """`version` counts every change. A player's id is a hash of their token, so it is safe to show.

    `devices` leads from the hash of a further token to its player's id.
    """

    secret: str
    version: int = 0
    battle: int | None = None
    players: dict[str, str] = {}
    devices: dict[str, str] = {}


class Table:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.battles = Battles(database)
        self.library = Library(database)
        self.catalog = Catalog(self.library)
        self.campaigns = Campaigns(database, self.library, self.catalog)
        self.on_change: Callable[[], None] = lambda: None
        self.lobby = database.read_note("lobby", Lobby, Lobby(secrets.token_urlsafe(18)))
        if database.note("lobby") is None:
            database.put_note("lobby", to_json(self.lobby))
        self.task = database.read_note("task", TeamTask, TeamTask())
        self.game: Game | None = None
        self.unopened = ""  # why the battle that was on the table is not there now
        try:
            if self.lobby.battle and self.lobby.battle in (battle.id for battle in self.battles.summaries()):
                self.game = self._load(self.battles.open(self.lobby.battle))
        except Damaged as error:
            self.unopened = str(error)
        self._last_taps: dict[str | None, Tap] = {}
        self._changed_at: dict[object, int] = {"everything": self.lobby.version}

    def player(self, token: str | None) -> Actor:
        id = _id_of(token or "")
        id = self.lobby.devices.get(id, id)
        return Actor(id, self.lobby.players[id]) if id in self.lobby.players else WATCHER

    def is_secret(self, guess: str | None) -> bool:
        return secrets.compare_digest((guess or "").encode(errors="replace"), self.lobby.secret.encode())

    def name_of(self, id: str) -> str:
        return GAMEMASTER.name if id == GAMEMASTER.id else self.lobby.players.get(id, "")

    def join(self, name: str, token: str | None = None) -> str:
        """A new player's token; or with a player's own token, a new name for them."""
        name, known = " ".join(name.split()), self.player(token).id
        if not name:
            raise Unreadable("Type a name.")
        others = [other for id, other in self.lobby.players.items() if id != known]
        if name.casefold() in map(str.casefold, [*others, GAMEMASTER.name]):
            raise Forbidden(f"Someone here is called {name}. If that is you on another device, ask to be let back in.")
        if len(others) >= MAX_PLAYERS:
            raise Forbidden(f"The table is limited to {MAX_PLAYERS} players. Ask the gamemaster to remove some.")
        former, token = _id_of(token or ""), token if token and known else secrets.token_urlsafe(18)
        player = known or _id_of(token)
        with self._committing():
            self.lobby = replace(self.lobby, players=self.lobby.players | {player: name})
            self.game = self.game and seats.rejoined(self.game, former, player)
        return token

    def add_device(self, player: str, token: str) -> None:
        """Let another token stand for a player. Past the limit, their oldest such token stops working."""
        theirs = [device for device, id in self.lobby.devices.items() if id == player]
        devices = {device: id for device, id in self.lobby.devices.items() if device not in theirs[: 1 - MAX_DEVICES]}
        with self._committing():
            self.lobby = replace(self.lobby, devices=devices | {_id_of(token): player})

    def change_secret(self) -> None:
        with self._committing():
            self.lobby = replace(self.lobby, secret=secrets.token_urlsafe(18))

    def do(self, actor: Actor, command: Command, seen: int, sure: bool | None = None, once: bool = False) -> None:
        """Carry out a command that was given on the view with version `seen`.

        Unlikely dice raise Unsure unless the actor is `sure`; with `sure` False, so does anything drastic. A command
        that is known to arrive only `once` is not mistaken for a repeat of the one before it.
        """
        if not self.name_of(actor.id or ""):  # also someone who was dismissed while their command was on its way
            raise NotYours("Join the table first.")
        if not actor.is_gamemaster and not isinstance(command, commands.PlayerCommand):
            raise NotYours("Only the gamemaster can do that.")
        own, watched = scopes_of(command)
        watched = watched if once else (own, *watched)
        if any(self._changed_at.get(scope, 0) > seen for scope in watched) or seen > self.lobby.version:
            raise Stale("That had already changed, so nothing was done. Look again.")
        before = self.game
        tap = Tap(command, before.battle.turn if before else 0, perf_counter())
        if sure is False and (doubt := doubt_about_second_tap(self._last_taps.get(actor.id), tap)):
            raise Unsure(doubt)
        with self._committing(own):
            if before and sure is not None and isinstance(command, commands.Overriding):
                self.game = without_waiting_rolls(before)  # the rules allow no override in the middle of a step
            self._carry_out(actor, command, sure)
            if sure is False and before and self.game and (doubt := doubt_about(command, actor, before, self.game)):
                raise Unsure(doubt)
        self._last_taps[actor.id] = tap

    def do_chores(self, seconds: float = 0) -> bool:
        """Do the next thing that needs nobody, and any that follow within `seconds`. Returns whether there was one.

        `on_change` is left to the caller, since drawing the pages after each would take longer than the chores do.
        """
        chore = next_chore(self.game) if self.game else None
        if chore is None:
            return False
        deadline = perf_counter() + seconds
        with self._committing(quietly=True):
            while chore is not None:
                self.game = chore()
                chore = next_chore(self.game) if perf_counter() < deadline else None
        return True

    def open(self, make: Callable[[], Journal]) -> None:
        """Put the battle that `make` stores on the table."""
        with self._committing():
            self.game = self.game_from_file(make())

    def game_from_file(self, journal: Journal) -> Game:
        """One that is under way waits for the gamemaster."""
        game = self._load(journal)
        return game.with_seating(paused=True) if game.position and game.battle.phase != "over" else game

    def new_game(self, scenario: Scenario, seed: int | None) -> Game:
        """Store a new battle, as part of a command."""
        return self._load(self.battles.create(scenario, start(scenario, _seed(seed))))

    def _carry_out(self, actor: Actor, command: Command, sure: bool | None) -> None:
        match command:
            case commands.StartBattle():
                self.game = self.new_game(self.catalog.scenario(command.scenario), command.seed)
            case StartBridge():
                self.game = self._load(self.battles.create(*opening(command, self.catalog, _seed(command.seed))))
            case commands.Resume():
                self.game = self._load(self.battles.open(command.battle))
            case commands.Dismiss():
                self._dismiss(self._id_named(command.player))
            case _ if isinstance(command, task_commands.TaskCommand):
                before, self.task = self.task, task_after(self.task, actor, command, self.catalog, sure)
                mending.follow(self, before, command)
            case _ if isinstance(command, CampaignCommand):
                running.carry_out(self, actor, command, sure)
            case _ if self.game and isinstance(command, IdeaCommand):
                self.game = after_idea(self.game, actor, command)
            case AddEnemyBridge() if self.game and self.game.battle.bridges:
                self.game = with_enemy(self.game, command, self.catalog)
            case _ if self.game and self.game.battle.bridges:
                self.game = bridge_after(self.game, actor, command, sure)
            case _ if isinstance(command, BridgeCommand | AddEnemyBridge | SetOfficer):
                raise (Forbidden if actor.is_gamemaster else NotYours)("No bridge by itself is on the table.")
            case commands.Reinforce() if self.game:
                self.game = reinforced(self.game, command, self.catalog)
            case commands.MovePlayer() if self.game:
                self.game = seats.moved(self.game, self._id_named(command.player), command.side)
            case _ if self.game and isinstance(command, commands.GameCommand):
                self.game = game_after(self.game, actor, command, sure)
            case _:
                raise Forbidden("No battle is on the table yet.")

    def _id_named(self, name: str) -> str:
        ids = {other: id for id, other in self.lobby.players.items()}
        if name not in ids:
            raise Unreadable(unknown("player", name, ids))
        return ids[name]

    def _dismiss(self, player: str) -> None:
        self.lobby = replace(
            self.lobby,
            players={id: name for id, name in self.lobby.players.items() if id != player},
            devices={device: id for device, id in self.lobby.devices.items() if id != player},
        )
        self.task = replace(self.task, players={who: id for who, id in self.task.players.items() if id != player})
        self.game = self.game and seats.unseated(self.game, player)

    def _load(self, journal: Journal) -> Game:
        return load_game(self.database, journal, self.name_of)

    @contextmanager
    def _committing(self, scope: object = None, *, quietly: bool = False) -> Iterator[None]:
        """Whatever changes inside is on disk when this ends; if anything fails, nothing has changed."""
        lobby, task, game = self.lobby, self.task, self.game
        try:
            with self.database.transaction():
                yield
                self.lobby = replace(self.lobby, version=lobby.version + 1, battle=self.game and self.game.journal.id)
                self._write_notes(task, game)
        except BaseException:
            self.lobby, self.task, self.game = lobby, task, game
            raise
        scopes = [*filter(None, [scope]), *scopes_changed(game, self.game)]
        self._changed_at |= dict.fromkeys(scopes, self.lobby.version)
        if not quietly:
            self.on_change()

    def _write_notes(self, task: TeamTask, before: Game | None) -> None:
        put, game = self.database.put_note, self.game
        put("lobby", to_json(self.lobby))
        if self.task is not task:
            put("task", to_json(self.task))
        if game:
            save_game(self.database, game, before if before and before.journal is game.journal else None)


def _seed(chosen: int | None) -> int:
    return secrets.randbits(53) if chosen is None else chosen


def _id_of(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()[:24]
