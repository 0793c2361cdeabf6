"""A table in this process, used through its web application. Its chores are done after each command."""

import json

from starlette.testclient import TestClient

from d6bridge.rules.schema import from_plain, to_json, to_plain
from d6bridge.store.database import Database
from d6bridge.table.commands import Command
from d6bridge.table.drafts.drafting import draft_of
from d6bridge.table.people import GAMEMASTER
from d6bridge.table.table import Table
from d6bridge.web.app import create_app

URL = "http://127.0.0.1"
PUBLIC_PAGES = ("/", "/tv", "/team", "/odds", "/rules", "/log", "/log.md", "/api/view", "/campaign", "/api/campaign")
GAMEMASTER_PAGES = ("/gm", "/gm/team", "/gm/battles", "/gm/library", "/gm/log", "/gm/log.md", "/api/gm/view")
MOST_CHORES = 500


class Rig:
    def __init__(self, folder):
        self.folder = folder
        self._open()
        self.gm, self.watcher = Person(self, self.table.lobby.secret, "/api/gm"), Person(self)

    def _open(self):
        self.table = Table(Database(self.folder))
        self.table.database.rows("PRAGMA synchronous = OFF")
        self.app = create_app(self.table, [f"{URL}/"])
        self.http = TestClient(self.app, base_url=URL, client=("127.0.0.1", 1), follow_redirects=False)

    def close(self):
        self.table.database.close()

    def restart(self):
        self.close()
        self._open()

    @property
    def game(self):
        return self.table.game

    @property
    def battle(self):
        return self.game.battle

    @property
    def version(self):
        return self.table.lobby.version

    def plan(self, ship="Lantern"):
        return draft_of(self.game, ship).plan

    def stored(self):
        """Every row of the database."""
        tables = ("notes", "library", "battles", "setups", "steps")
        return [self.table.database.rows(f"SELECT * FROM {table} ORDER BY 1, 2") for table in tables]

    def next_phase(self):
        assert not all(self.table.do_chores() for _ in range(MOST_CHORES)), "The chores never end"

    def start(self, scenario="Ambush", seed=1):
        """The book captains are the quicker ones."""
        self.gm.do("start_battle", scenario=scenario, seed=seed)
        self.gm.do("set_captain", captain="book")
        return self

    def player(self, name, *stations, ship="Lantern"):
        person = Person(self, self.watcher.post("/api/join", name=name).raise_for_status().json()["token"])
        if stations and (side := self.battle.ships[ship].side) not in self.game.open_sides:
            self.gm.do("move_player", player=name, side=side)
        for station in stations:
            person.do("sit", ship=ship, station=station)
        return person

    def proceed_until(self, wanted):
        for _ in range(300):
            if wanted(self.battle):
                return
            self.gm.do("proceed")
        raise AssertionError(f"The battle stopped at turn {self.battle.turn}, {self.battle.phase}")

    def until_due(self, ship="Lantern"):
        self.proceed_until(lambda _: self.game.is_due(ship))

    def play_turn(self):
        turn = self.battle.turn
        self.proceed_until(lambda battle: battle.turn > turn or battle.phase == "over")

    def declared(self, ship="Lantern", turn=1):
        """The plan that a ship last declared in a turn."""
        actions = self.game.journal.next_actions(0, turn)
        return [action.plan for action in actions if hasattr(action, "plan") and action.ship == ship][-1]

    def events(self):
        return [event for _, events in self.game.journal.events(1, self.game.position) for event in events]

    def upload(self, data):
        headers = self.gm.headers | {"Content-Type": "application/json"}
        return self.http.post("/api/gm/battles", content=data, headers=headers)


class Person:
    def __init__(self, rig, token=None, api="/api"):
        self.rig, self.token, self.api = rig, token, api
        self.headers = {"Authorization": f"Bearer {token or 'nobody'}"}

    @property
    def actor(self):
        return GAMEMASTER if self.api == "/api/gm" else self.rig.table.player(self.token)

    def get(self, path, /, **query):
        return self.rig.http.get(path, params=query or None, headers=self.headers)

    def post(self, path, /, **body):
        return self.rig.http.post(path, json=body, headers=self.headers)

    def view(self):
        return self.get(f"{self.api}/view").raise_for_status().json()

    def streamed(self):
        """The HTML that this person's live pages are sent on connecting, much of which is not in the pages."""
        regions = self.rig.app.state.hub.regions
        return "\n".join(
            html
            for page in (regions.play(self.actor), regions.team(self.actor), regions.tv())
            for html in page.values()
        )

    def station(self, name):
        """As it is in the view, which would work out every other station too."""
        game, stations = self.rig.game, self.rig.app.state.hub.views.stations
        ships = (ship for ship in game.ships_of(self.actor.id) if name in game.stations_of(self.actor.id, ship))
        return json.loads(to_json(stations.at(game, next(ships), name, at_once=False)))

    def send(self, kind, /, seen=None, **fields):
        """Over HTTP, for the status and the message."""
        seen = self.rig.version if seen is None else seen
        answer = self.post(f"{self.api}/act", seen=seen, command={"type": kind, **fields})
        self.rig.next_phase()
        return answer

    def do(self, kind, /, sure=None, **fields):
        """Straight to the table, which raises its refusals."""
        self.rig.table.do(self.actor, from_plain({"type": kind, **fields}, Command), self.rig.version, sure)
        self.rig.next_phase()

    def order(self, by, do, ship="Lantern", **fields):
        self.do("add_order", ship=ship, order={"by": by, "do": do, **fields})

    def clear(self, station, ship="Lantern"):
        """Drop all of a station's orders."""
        while orders := [order for order in self.rig.plan(ship).orders if order.by == station]:
            self.do("drop_order", ship=ship, order=to_plain(orders[-1]))

    def try_job(self, kind, /, **fields):
        return self.post("/api/gm/prepare", command={"type": kind, **fields})

    def job(self, kind, /, **fields):
        answer = self.try_job(kind, **fields)
        assert answer.is_success, answer.text
        return answer.json()

    def save(self, kind, data, **options):
        return self.job("save", entries=[{"kind": kind, "data": data}], **options)["names"][-1]


def sheet(name="Kestrel cutter", **changes):
    gun = {"name": "Lance", "arcs": {"turret": 2}, "fire_control": "3D", "ranges": [15, 35, 75], "damage": "5D"}
    crew = {"gunnery": "4D", "piloting": "4D"}
    return {"name": name, "hull": "4D", "shields": "2D", "space": 6, "crew": crew, "weapon": [gun]} | changes


def ship(name, side, x=0, y=0, sheet="Meridian cruiser", **more):
    return {"name": name, "class": sheet, "side": side, "x": x, "y": y, "heading": 90 if x <= 0 else 270} | more


def convoy(name="Convoy", **lantern):
    """A crewed cruiser with an ally, against one enemy in sight and one that is hidden and far away."""
    flights = [{"name": "Amber Flight", "class": "Gnat interceptor", "fighters": 4}]
    officers = {"captain": "Ines Varga", "gunnery": "Pell Marrow", "engineering": "Sunniva Reyl"}
    own = {"party": "Lantern crew", "officers": officers, "squadron": flights} | lantern
    ships = [
        ship("Lantern", "blue", **own),
        ship("Tern", "blue", y=6),
        ship("Cinder", "red", 30),
        ship("Nightjar", "red", 900, sheet="Wren corvette", hidden=True, squadron=[flights[0] | {"name": "Moths"}]),
    ]
    return {"name": name, "ship": ships}
