"""One turn from its start to its end, as a viewpoint knows it."""

from typing import NamedTuple

from d6bridge.formats.headlines import Players
from d6bridge.rules.events import Event
from d6bridge.rules.setup.pictures import Picture
from d6bridge.rules.setup.sheets import Battery
from d6bridge.rules.state import Battle
from d6bridge.store.pictures import Gallery
from d6bridge.table.battle.game import Game
from d6bridge.table.views.field import UnitView, ZoneView, unit_views, zone_views
from d6bridge.table.views.pictures import pictured
from d6bridge.table.views.sitters import Sitters, players_in
from d6bridge.table.views.viewpoint import Viewpoint, as_seen, heard, hidden_to


class TurnView(NamedTuple):
    """`wings` has the names of each ship's squadrons, and `batteries` its guns."""

    turn: int
    before: list[UnitView]
    after: list[UnitView]
    zones: list[ZoneView]
    events: list[Event]
    wings: dict[str, tuple[str, ...]] = {}
    batteries: dict[str, dict[str, Battery]] = {}
    sitters: Sitters = {}
    backdrop: Picture | None = None

    @property
    def players(self) -> Players:
        return players_in(self.sitters)

    def for_show(self, gallery: Gallery, sitters: Sitters) -> "TurnView":
        before, after = pictured(self.before, gallery), pictured(self.after, gallery)
        return self._replace(before=before, after=after, sitters=sitters, backdrop=gallery.backdrop)


def last_finished(battle: Battle) -> int:
    """The last turn that has been played out, or 0."""
    return battle.turn if battle.phase == "over" else battle.turn - 1


def turn_view(game: Game, viewpoint: Viewpoint, turn: int) -> TurnView:
    steps = list(game.journal.events(1, game.position, turn))
    first, last = (steps[0][0] - 1, steps[-1][0]) if steps else (game.position, game.position)
    events = heard([event for _, events in steps for event in events], viewpoint, hidden_to(game.battle, viewpoint))
    return turn_between(game.journal.battle_at(first), game.journal.battle_at(last), events, viewpoint, turn)


def turn_between(before: Battle, after: Battle, events: list[Event], viewpoint: Viewpoint, turn: int) -> TurnView:
    before, after = as_seen(before, viewpoint), as_seen(after, viewpoint)
    return TurnView(
        turn,
        unit_views(before, viewpoint),
        unit_views(after, viewpoint),
        zone_views(after, viewpoint),
        events,
        {name: ship.squadrons for name, ship in (before.ships | after.ships).items()},
        {name: ship.sheet.batteries for name, ship in after.ships.items()},
    )
