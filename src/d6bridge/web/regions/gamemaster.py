"""The regions of the table's page that only the gamemaster has."""

from functools import partial
from typing import get_args

from d6bridge.rules.damage.parts import capacity, parts_of
from d6bridge.rules.setup.adventure import Goal
from d6bridge.rules.setup.sheets import Sheet
from d6bridge.table.battle.flow import awaits_gamemaster, lying_in_wait
from d6bridge.table.battle.game import Game
from d6bridge.table.battle.history import history
from d6bridge.table.table import Table
from d6bridge.table.views.status import Status
from d6bridge.table.views.wounds import recent_wounds
from d6bridge.web.regions.ideas import IdeaRegions
from d6bridge.web.render import RenderMemo


class GamemasterRegions:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._ideas = IdeaRegions()
        self._memo = RenderMemo()

    def page(self, game: Game, status: Status) -> dict[str, str]:
        return {
            "controls": self._controls(game, status),
            "rulings": self._ideas.rulings(game),
            "overrides": self._overrides(game),
            "options": self._options(game),
        }

    def _controls(self, game: Game, status: Status) -> str:
        battle = game.battle
        return self._memo.render(
            "parts/controls",
            None,
            status=status,
            history=history(game),
            begun=game.has_begun,
            opening=awaits_gamemaster(game),
            undone=game.position < game.length,
            lurking=lying_in_wait(game),
            boardings=battle.boardings,
            open_ended=battle.open_ended,
            sides=battle.sides,
            wounds=self._memo.get("wounds", (game.journal, battle), partial(recent_wounds, game)),
        )

    def _overrides(self, game: Game) -> str:
        battle = game.battle
        return self._memo.render(
            "parts/overrides",
            None,
            parts={
                unit.name: {part: (unit.damage.get(part, 0), capacity(unit, part)) for part in parts_of(unit)}
                for unit in battle.units()
            },
            has_bands=any(ship.by_bands for ship in battle.ships.values()),
            ships=[(ship.name, ship.hidden, ship.status) for ship in battle.ships.values()],
            disabled=[(ship.name, station) for ship in battle.ships.values() for station in ship.crew.disabled],
            objectives=[progress.objective for progress in battle.objectives],
            stations_in_use=list(dict.fromkeys(s for ship in battle.ships.values() for s in ship.crew.stations)),
            effects=battle.effects,
            goals=get_args(Goal),
            classes=sorted({*self.table.catalog.names(Sheet), *(sheet.name for sheet in game.journal.scenario.sheets)}),
            over=battle.phase == "over",
            sides=battle.sides,
        )

    def _options(self, game: Game) -> str:
        players = sorted((name, game.seating.sides.get(id, "")) for id, name in self.table.lobby.players.items())
        return self._memo.render(
            "parts/options",
            None,
            rules=game.journal.scenario.played_by.name,
            seating=game.seating,
            sides=game.battle.sides,
            open_sides=game.open_sides,
            players=players,
        )
