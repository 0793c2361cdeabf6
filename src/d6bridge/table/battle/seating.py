"""What the table knows about a battle besides the battle itself: who sits where, and how the group likes to play."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.captains import Captain
from d6bridge.advice.captains.intent import AllyRequest
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import RollKind, Station
from d6bridge.store.connection import read_stored
from d6bridge.table.ideas.commands import Idea
from d6bridge.table.people import GAMEMASTER_ID

SlotChoice = Literal["ask", "first", "last"]


class Thrown(Struct, frozen=True):
    """A player's latest roll, made at that `step` of the battle, and what it came to."""

    step: int
    turn: int
    text: str
    by_hand: bool


class PlayersRoll(Struct, frozen=True):
    player: str
    step: int
    turn: int
    kind: RollKind | None


class Preferences(Struct, frozen=True, omit_defaults=True):
    """What a player would like to be asked. With no `slot`, a captain is asked and a pilot takes the first."""

    ask_points: bool = True
    slot: SlotChoice | None = None
    every_roll: bool = False


class Seating(Struct, frozen=True, omit_defaults=True):
    """Players are known by their ids. The defaults are part of the stored format: `new_seating` has a new battle's."""

    posts: dict[str, dict[Station, str]] = {}  # by ship
    kept: dict[str, tuple[Station, ...]] = {}  # by ship: posts whose holders have left, and that are still waited for
    sides: dict[str, str] = {}  # by player; it outlasts their seats
    open_sides: tuple[str, ...] | None = None  # by default, the scenario's
    seats_locked: bool = False
    shared_side: str = ""
    captain: Captain = "best"
    captains: dict[str, Captain] = {}  # by ship, where it is not `captain`
    requests: dict[str, AllyRequest] = {}  # by automatic ship: what a player captain has asked of it
    paused: bool = False
    real_dice: bool = False
    every_shot: bool = False  # with real dice
    boardings_at_table: bool = False
    preferences: dict[str, Preferences] = {}  # by player
    thrown: dict[str, Thrown] = {}  # by player
    rolls_made: tuple[PlayersRoll, ...] = ()  # by players, in the latest turn that had any
    rolling_for: dict[str, int] = {}  # by player: the turn for the rest of which the program makes their rolls
    ideas: tuple[Idea, ...] = ()
    ideas_had: int = 0
    complications_seen: int = 0  # the step up to which the gamemaster has passed over Wild Dice that showed 1

    def preferences_of(self, player: str | None) -> Preferences:
        return self.preferences.get(player or "", Preferences())

    def captain_of(self, ship: str) -> Captain:
        return self.captains.get(ship, self.captain)


class _FirstFormat(Struct):
    by_the_book: tuple[str, ...] = ()


def new_seating(scenario: Scenario) -> Seating:
    """The TV shows the players' side, unless players oppose each other."""
    sides = scenario.player_sides
    return Seating(captain="regular", shared_side=sides[0] if len(sides) == 1 else "")


def implied_seating(battle: Battle) -> Seating:
    """A battle file of format 1 has no seats, but a roll that is waiting tells which were taken, and by what dice."""
    if battle.pending is None:
        return Seating()
    posts: dict[str, dict[Station, str]] = {}
    for ship, station in battle.pending.step.hands:
        posts.setdefault(ship, {})[station] = "someone"
    return Seating(posts, real_dice=battle.pending.step.real_dice)


def stored_seating(body: bytes, battle: Battle, is_here: Callable[[str], object]) -> Seating:
    """The seats of those who are no longer at this table are kept for whoever comes back to them."""
    seating = read_stored(body, Seating)
    by_the_book: dict[str, Captain] = dict.fromkeys(read_stored(body, _FirstFormat).by_the_book, "book")
    sides = {
        player: battle.ships[ship].side
        for ship, crew in seating.posts.items()
        for player in crew.values()
        if ship in battle.ships and player != GAMEMASTER_ID
    }
    kept = {
        ship: stations
        for ship, crew in seating.posts.items()
        if (stations := tuple(s for s, id in crew.items() if s in seating.kept.get(ship, ()) or not is_here(id)))
    }
    return replace(seating, captains=by_the_book | seating.captains, sides=sides | seating.sides, kept=kept)
