"""A player's screens as regions of HTML, each drawn again only when what it shows has changed."""

from functools import partial

from msgspec.structs import replace

from d6bridge.table.battle.game import Game
from d6bridge.table.people import Actor
from d6bridge.table.views.field import zone_views
from d6bridge.table.views.stations.pilot import Helm
from d6bridge.table.views.stations.screen import Screen, screens_of
from d6bridge.table.views.stations.view import StationView
from d6bridge.table.views.status import Status
from d6bridge.table.views.viewpoint import Viewpoint, viewpoint_of
from d6bridge.web.plot.layout import close_up, scene
from d6bridge.web.regions.ideas import IdeaRegions
from d6bridge.web.regions.views import Views
from d6bridge.web.render import RenderMemo, element_id, render


class Consoles:
    def __init__(self, views: Views) -> None:
        self.views = views
        self._ideas = IdeaRegions()
        self._memo = RenderMemo()

    def page(self, game: Game, actor: Actor, status: Status, sheets: bool) -> dict[str, str]:
        """A region that holds others comes before them. The `sheets` are filled only for one who has opened any."""
        views = self.views.stations.of(game, actor, at_once=True, sheets=sheets)
        field = replace(game.battle, effects=(), order=(), waiting=())  # these reach a screen only through its views
        shown = self._memo.get(("screens", actor), (views, field), partial(screens_of, game, views))
        screens = {_id_of(screen.main): screen for screen in shown}
        several_ships = len({view.ship for view in views}) > 1
        undecided = [id for id, screen in screens.items() if screen.cards and not screen.main.decided]
        tabs = [
            (id, screen.role, screen.main.ship * several_ships, len(screens) > 1 and id in undecided)
            for id, screen in screens.items()
        ]
        page = {
            "station-tabs": self._memo.render("stations/tabs", actor, tabs=tabs, over=game.battle.phase == "over"),
            "stations": self._memo.render("parts/placeholders", actor, ids=[*screens]),
        }
        readiness = {each.ship: each for each in status.drafting}
        portraits = self.views.gallery(game, viewpoint_of(game, actor)).people
        for id, screen in screens.items():
            ship = screen.main.ship
            names = {station: self.views.table.name_of(player) for station, player in game.crew(ship).items()}
            portrait = portraits.get(screen.character or "")
            page |= self._memo.get(id, (screen, names, portrait), partial(self._screen, id, screen, names, portrait))
            stations = [view.station for view in (screen.main, *screen.others)]
            ideas = self._ideas.at_stations(game, actor, ship, stations)
            page[f"{id}-ideas"] = ideas + self._ideas.crises(game, ship, stations)
            page |= self._sheets(game, screen, sheets)
            page[f"{id}-picture"] = self._picture(game, screen)
            rest = [other for other in undecided if other != id and screens[other].main.ship == ship]
            page[f"{id}-ready"] = self._memo.render(
                "stations/ready",
                id,
                readiness=readiness.get(ship),
                suggested=screen.suggested,
                commands=screen.ready,
                chosen=screen.chosen,
                no_more=screen.no_more,
                next=(rest[0], screens[rest[0]].role) if rest else None,
            )
        return page

    def _screen(self, id: str, screen: Screen, names: object, portrait: object) -> dict[str, str]:
        views = [screen.main, *screen.others]
        return {
            id: self._memo.render(
                "stations/screen",
                id,
                id=id,
                drafting=screen.main.drafting,
                ship=screen.main.ship,
                in_person=next((view for view in views if view.officer == screen.character), screen.main).station,
                parts=[(_id_of(v), v.station) for v in views],
            ),
            f"{id}-head": render("stations/head", screen=screen, names=names, portrait=portrait),
            f"{id}-choices": render("stations/choices", screen=screen, names=names),
        }

    def _sheets(self, game: Game, screen: Screen, is_open: bool) -> dict[str, str]:
        page: dict[str, str] = {}
        for view in (screen.main, *screen.others) if screen.main.drafting else ():
            draw = partial(self._details, game, screen, view, is_open)
            page |= self._memo.get(("details", _id_of(view)), (screen, is_open), draw)
        return page

    def _details(self, game: Game, screen: Screen, view: StationView, is_open: bool) -> dict[str, str]:
        """What is one tap away. The controls are always there, since a tap on the plot presses one of them."""
        id, panel = _id_of(view), view.panel
        plays = [play for play in view.plays if all(play.command != card.play.command for card in screen.cards)]
        page = {f"{id}-{part}": "" for part in ("given", "orders", "people", "odds", "scope")}

        def draw(part: str, *fields: str, **context: object) -> None:
            context |= {field: getattr(view, field) for field in ("ship", "station", *fields)} | {"id": id}
            page[f"{id}-{part}"] = self._memo.render(f"stations/{part}", id, **context)

        kind = panel and type(panel).__module__.rpartition(".")[2]  # a panel's template is named as its module is
        draw("controls", "panel", "unfired", "rolls", kind=kind, other_plays=plays)
        if not is_open:
            return page
        draw("given", "standing", "spare", "orders", "held", "repeat")
        draw("orders", "offers", "asks")
        draw("people", "people", work=view.teams)
        draw("odds", "rolls", "volleys", "relies_on", "plays")
        if isinstance(panel, Helm):
            page[f"{id}-scope"] = self._scope(game, view.ship, panel)
        return page

    def _picture(self, game: Game, screen: Screen) -> str:
        ship = screen.main.ship
        viewpoint = Viewpoint(game.battle.ships[ship].side)
        units, zones = self.views.plotted(game, viewpoint), zone_views(game.battle, viewpoint)

        def draw() -> str:
            plot = scene(units, ship, zones, about=screen.about, course=screen.course)
            return render("parts/plot", plot=plot, helm=None, drag=None, picked=screen.target)

        inputs = (units, zones, screen.course, screen.target, screen.about)
        return self._memo.get(("picture", _id_of(screen.main)), inputs, draw)

    def _scope(self, game: Game, ship: str, helm: Helm) -> str:
        viewpoint = Viewpoint(game.battle.ships[ship].side)
        units, zones = self.views.plotted(game, viewpoint), zone_views(game.battle, viewpoint)

        def draw() -> str:
            plot = close_up(units, ship, helm.top_speed, zones)
            return render("parts/plot", plot=plot, helm={"ship": ship, "helm": helm}, drag=None)

        return self._memo.get(("scope", ship), (units, zones, helm), draw)


def _id_of(view: StationView) -> str:
    return f"station-{element_id(view.ship)}-{view.station}"
