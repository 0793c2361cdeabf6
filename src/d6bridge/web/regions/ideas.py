"""The regions of Try something, which a battle and a bridge by itself share."""

from d6bridge.rules.stations import Station
from d6bridge.table.battle.game import Game
from d6bridge.table.people import GAMEMASTER, Actor
from d6bridge.table.views.ideas import complication, crisis_views, idea_views, results_at
from d6bridge.web.render import RenderMemo


class IdeaRegions:
    def __init__(self) -> None:
        self._memo = RenderMemo()

    def at_stations(self, game: Game, actor: Actor, ship: str, stations: list[Station]) -> str:
        """The gamemaster's own ideas are with everyone else's."""
        own = () if actor.is_gamemaster else idea_views(game, actor)
        ideas = [idea for idea in own if idea.ship == ship and idea.station in stations]
        crises = crisis_views(game, game.battle.ships[ship], stations) if game.battle.effects else []
        results = [] if game.battle.bridges else results_at(game, ship, stations)  # where the last roll shows anyway
        if not (ideas or crises or results):
            return ""
        return self._memo.render("ideas/own", (ship, *stations), ideas=ideas, crises=crises, results=results)

    def rulings(self, game: Game) -> str:
        inputs = (game.journal, game.recent, game.seating.posts, game.seating.complications_seen)
        mishap = self._memo.get("complication", inputs, lambda: complication(game))
        ideas = idea_views(game, GAMEMASTER)
        return self._memo.render("ideas/rulings", None, ideas=ideas, complication=mishap) if ideas or mishap else ""
