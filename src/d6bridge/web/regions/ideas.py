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
        results = [] if game.battle.bridges else results_at(game, ship, stations)  # where the last roll shows anyway
        key = (ship, *stations)
        return self._memo.render("ideas/own", key, ideas=ideas, results=results) if ideas or results else ""

    def crises(self, game: Game, ship: str, stations: list[Station]) -> str:
        crises = crisis_views(game, game.battle.ships[ship], stations) if game.battle.effects else []
        return self._memo.render("ideas/crises", (ship, *stations), crises=crises) if crises else ""

    def rulings(self, game: Game) -> str:
        inputs = (game.journal, game.recent, game.seating.posts, game.seating.complications_seen)
        mishap = self._memo.get("complication", inputs, lambda: complication(game))
        ideas = idea_views(game, GAMEMASTER)
        return self._memo.render("ideas/rulings", None, ideas=ideas, complication=mishap) if ideas or mishap else ""
