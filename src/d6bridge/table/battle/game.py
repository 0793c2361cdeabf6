"""The battle that is on the table, with its seats and drafts. A value: every change makes a new one."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.forecast import with_assumed_orders
from d6bridge.rules.accounts import Unsent, accounts
from d6bridge.rules.actions import Action, Declare
from d6bridge.rules.events import Event
from d6bridge.rules.orders import Order, Plan, Team
from d6bridge.rules.play import play
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.store.battles import Journal
from d6bridge.table.battle.seating import Seating

RECENT_STEPS = 60  # kept in memory, or as many more as make up this turn and the last


class Draft(Struct, frozen=True, omit_defaults=True):
    """A ship's plan in the making. `shots` are those that the gunner chose over the best number.

    `filled_at` marks the moment for which the empty stations' part was worked out. What is `held` is the players' own,
    but someone else's change has made it illegal: it goes back into the plan as soon as it can.
    `decided` are the stations at which a player has chosen something, and `asks` what they want of the captain.
    `as_left` is the draft as it was at other steps of the turn, for undo to give back, until a player changes anything.
    """

    turn: int
    plan: Plan
    shots: dict[str, int] = {}
    ready: tuple[Station, ...] = ()
    filled_at: str = ""
    held: tuple[Order, ...] = ()
    held_teams: tuple[Team, ...] = ()
    held_speed: float | None = None
    held_target: str | None = None
    decided: tuple[Station, ...] = ()
    asks: tuple[Order, ...] = ()
    sent_by: tuple[Station, ...] = ()  # the players' stations, when the orders went in
    as_left: dict[int, Draft] = {}


class Game(Struct, frozen=True, eq=False, dict=True):
    """`drafts` are this turn's. Every other turn keeps its own in the journal, so that no undo can change them."""

    journal: Journal
    battle: Battle
    position: int
    length: int
    seating: Seating
    drafts: dict[str, Draft]
    recent: tuple[tuple[int, list[Event]], ...]
    knowledge: dict[str, Battle] = {}

    @staticmethod
    def at(journal: Journal, position: int, seating: Seating, drafts: dict[str, Draft]) -> Game:
        battle, oldest = journal.battle_at(position), position - RECENT_STEPS + 1
        earlier = [step for turn in (battle.turn - 1, battle.turn) for step in journal.events(1, oldest - 1, turn)]
        recent = (*earlier, *journal.events(oldest, position))
        return Game(journal, battle, position, journal.length, seating, drafts, recent)

    def after(self, action: Action, name: str | None = None) -> Game:
        """Play an action and write it down. One that a person took has a `name`; an empty one borrows its event's."""
        battle, events = play(self.battle, action)
        if name is not None:
            name = f"Turn {self.battle.turn}: {name or events[0].text}"
        if battle.turn != self.battle.turn or battle.phase == "over" != self.battle.phase:
            events = self._with_accounts(battle, events)
        self.journal.append(self.battle, action, battle, events, name)
        position, drafts = self.position + 1, self._drafts_before(action, is_named=name is not None)
        if isinstance(action, Declare) and (draft := drafts.get(action.ship)):
            drafts = drafts | {
                action.ship: replace(draft, plan=action.plan, ready=(), sent_by=(*self.crew(action.ship),))
            }
        recent = tuple(
            (number, told)
            for number, told in (*self.recent, (position, events))
            if number > position - RECENT_STEPS or (told and told[0].turn >= battle.turn - 1)
        )
        if battle.turn != self.battle.turn:
            self.shelve_drafts()
            begun_before = shelved_drafts(self.journal, battle.turn).items()
            drafts = drafts | {
                ship: replace(draft, ready=(), filled_at="", as_left={})
                for ship, draft in begun_before
                if draft.decided or draft.asks
            }
        game = Game(self.journal, battle, position, position, self.seating, drafts, recent)
        begun = (boarding for boarding in battle.boardings if not self.battle.boarding_aboard(boarding.target))
        stops = self.position < self.length or any(boarding.at_table for boarding in begun)
        return game.with_seating(paused=True) if stops else game

    def _drafts_before(self, action: Action, *, is_named: bool) -> dict[str, Draft]:
        """Undoing a ship's orders takes back the Ready that sent them, or else they would go in again at once."""
        drafts = self.drafts_as_left() if is_named else dict(self.drafts)
        for ship, draft in drafts.items():
            kept = {step: each for step, each in draft.as_left.items() if step < self.position + is_named}
            if isinstance(action, Declare) and action.ship == ship and draft.ready and self.position in kept:
                crew = self.crew(ship)
                if crew.keys() - self.battle.ships[ship].crew.disabled <= set(draft.ready):
                    others = tuple(each for each in draft.ready if crew.get(each) != crew.get(draft.ready[-1]))
                    kept[self.position] = replace(kept[self.position], ready=others)
            if kept != draft.as_left:
                drafts[ship] = replace(draft, as_left=kept)
        return drafts

    def drafts_as_left(self) -> dict[str, Draft]:
        """Each remembering how it is at this step, once anyone has been ready."""
        return self.drafts | {
            ship: replace(draft, as_left=draft.as_left | {self.position: replace(draft, as_left={})})
            for ship, draft in self.drafts.items()
            if draft.turn == self.battle.turn and (draft.ready or draft.as_left)
        }

    def _with_accounts(self, after: Battle, events: list[Event]) -> list[Event]:
        """The last events of a turn, with a line for each of the players' orders that has had none."""
        turn, told = self.battle.turn, []
        end = next((at for at, event in enumerate(events) if event.turn > turn or event.kind == "end"), len(events))
        whole = [event for _, step in self.recent for event in step if event.turn == turn] + events[:end]
        for name, draft in self.drafts.items():
            battle = after if name in after.ships and after.ships[name].declared else self.battle
            if draft.turn == turn and (ship := battle.ships.get(name)) and ship.declared:
                unsent = Unsent(draft.held, draft.held_teams, draft.held_speed, draft.held_target, draft.asks)
                told += accounts(battle, ship, whole, self.crew(name).keys() & draft.sent_by, unsent)
        return [*events[:end], *told, *events[end:]]

    def shelve_drafts(self) -> None:
        """Before the table leaves this turn, in either direction."""
        turn = self.battle.turn
        if drafts := {ship: draft for ship, draft in self.drafts.items() if draft.turn == turn}:
            self.journal.put_note(f"drafts/{turn}", drafts)

    def with_draft(self, ship: str, draft: Draft) -> Game:
        return replace(self, drafts=self.drafts | {ship: draft})

    def with_seating(self, **changes: Any) -> Game:
        return replace(self, seating=replace(self.seating, **changes))

    def known(self, ship: str) -> Battle:
        """The battle as the side of this ship presumes it to be."""
        side = self.battle.ships[ship].side
        if side not in self.knowledge:
            self.knowledge[side] = with_assumed_orders(self.battle, side)
        return self.knowledge[side]

    def crew(self, ship: str) -> dict[Station, str]:
        """The seats that the program does not play, and whose they are. A prize leaves its old crew behind."""
        return self._crews.get(ship, {})

    @cached_property
    def _crews(self) -> dict[str, dict[Station, str]]:
        sides = self.seating.sides
        return {
            name: {station: id for station, id in posts.items() if sides.get(id, ship.side) == ship.side}
            for name, posts in self.seating.posts.items()
            if (ship := self.battle.ships.get(name))
        }

    def seated(self, ship: str) -> dict[Station, str]:
        """The crew, less those who have left and whose seats are being kept."""
        crew, kept = self.crew(ship), self.seating.kept.get(ship)
        return {station: id for station, id in crew.items() if station not in kept} if kept else crew

    def stations_of(self, player: str | None, ship: str) -> list[Station]:
        return [station for station, holder in self.seated(ship).items() if holder == player]

    def ships_of(self, player: str | None) -> list[str]:
        posts = self.seating.posts.items()
        return [ship for ship, crew in posts if player in crew.values() and self.stations_of(player, ship)]

    def side_of(self, player: str | None) -> str | None:
        """Whose secrets a player shares. Until they join a side, they see what the TV does."""
        return self.seating.sides.get(player or "", self.seating.shared_side or None)

    @property
    def open_sides(self) -> tuple[str, ...]:
        chosen = self.seating.open_sides
        return tuple(self.journal.scenario.player_sides) if chosen is None else chosen

    @property
    def crewed_ships(self) -> list[str]:
        return [name for name in self.seating.posts if self.crew(name) and self.battle.ships[name].fighting]

    @property
    def has_begun(self) -> bool:
        return (self.battle.turn, self.battle.phase) != (1, "initiative") or bool(self.battle.pending)

    @property
    def paused(self) -> bool:
        """Then only the gamemaster moves the battle, so that nobody else can wipe out what could be redone.

        A bridge by itself never pauses, since nothing there goes on unless someone does it.
        """
        return not self.battle.bridges and (self.seating.paused or self.position < self.length)

    def is_due(self, ship: str) -> bool:
        """Whether the battle is waiting for this ship's orders."""
        return self.battle.phase in ("declare", "redeclare") and self.battle.waiting[0] == ship

    def is_drafting(self, ship: str) -> bool:
        own = self.battle.ships[ship]
        open_phase = self.battle.phase in ("initiative", "slots", "declare", "bridge") and not own.declared
        return own.fighting and (open_phase or self.is_due(ship))


def shelved_drafts(journal: Journal, turn: int) -> dict[str, Draft]:
    return journal.read_note(f"drafts/{turn}", dict[str, Draft], {})
