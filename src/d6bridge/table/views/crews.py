"""Who sits where, and the seats that are worth taking together."""

from functools import partial

from msgspec import Struct

from d6bridge.rules.crews.cockpit import cockpit_for
from d6bridge.rules.stations import Station, title
from d6bridge.rules.units import Ship
from d6bridge.table.battle.game import Game
from d6bridge.table.battle.seats import shares_side, sides_for, visible_ships
from d6bridge.table.drafts.drafting import waiting_for
from d6bridge.table.people import Actor
from d6bridge.table.table import Table
from d6bridge.table.views.memo import Memo
from d6bridge.table.views.stations.roles import ROLES


class SeatView(Struct, frozen=True):
    """A seat that is `kept` has been left, and the table waits for someone to take it."""

    station: Station
    holder: str | None
    mine: bool
    ready: bool
    kept: bool


class Role(Struct, frozen=True):
    """Seats for one player to take in one tap. On a small craft they are all that one character works.

    `stations` are those of them that are free or this person's, and `others` the players who have the rest.
    """

    name: str
    stations: list[Station]
    mine: bool
    others: list[str]


class CrewView(Struct, frozen=True):
    """`open` is whether this person may sit here. `captain` is the automatic one, which only the gamemaster is told."""

    ship: str
    side: str
    sheet: str
    small_craft: bool
    open: bool
    seats: list[SeatView]
    roles: list[Role]
    captain: str | None


def crew_views(table: Table, game: Game, actor: Actor, memo: Memo | None = None) -> list[CrewView]:
    """With a `memo`, a ship's seats are worked out once for all the players of a side who have none of them."""
    sides, aboard, memo = sides_for(game, actor), game.ships_of(actor.id), memo or Memo()
    own_side = game.side_of(actor.id)

    def view(ship: Ship) -> CrewView:
        viewer = actor if actor.is_gamemaster or ship.name in aboard else own_side
        make = partial(_crew_view, table, game, actor, ship, is_open := ship.side in sides)
        draft = game.drafts.get(ship.name)
        inputs = (game.battle, game.seating, table.lobby.players, draft and (draft.turn, draft.ready))
        return memo.get(("crew view", ship.name, viewer, is_open), inputs, make)

    ships = (game.battle.ships[name] for name in visible_ships(game, actor))
    return [view(ship) for ship in ships if ship.status in ("fighting", "absent") or game.crew(ship.name)]


def _crew_view(table: Table, game: Game, actor: Actor, ship: Ship, is_open: bool) -> CrewView:
    name = ship.name
    crew, seated, mine = game.crew(name), game.seated(name), game.stations_of(actor.id, name)
    # A crew that is seen to be drafting again would give its deception away.
    in_secret = game.battle.phase == "redeclare" and not shares_side(game, actor, name)
    awaited = waiting_for(game, name) if crew and game.is_drafting(name) and not in_secret else []
    seats = [
        SeatView(
            station=station,
            holder=table.name_of(seated[station]) if station in seated else None,
            mine=station in mine,
            ready=station not in awaited,
            kept=station in crew and station not in seated,
        )
        for station in _stations(ship, shares_side(game, actor, name) or is_open)
    ]
    roles = []
    for role, stations in _roles(ship).items() if is_open else ():
        within_reach = [station for station in stations if station in mine or station not in seated]
        others = dict.fromkeys(table.name_of(seated[station]) for station in stations if station not in within_reach)
        roles.append(Role(role, within_reach, bool(within_reach) and set(within_reach) <= set(mine), list(others)))
    captain = game.seating.captain_of(name) if actor.is_gamemaster else None
    return CrewView(name, ship.side, ship.sheet.name, bool(ship.cockpit), is_open, seats, roles, captain)


def _stations(ship: Ship, is_known: bool) -> tuple[Station, ...]:
    """A small craft's seats depend on who is aboard, which its enemies do not know."""
    return ship.crew.stations if is_known or not ship.cockpit else cockpit_for(ship.sheet, {}).stations


def _roles(ship: Ship) -> dict[str, tuple[Station, ...]]:
    if cockpit := ship.cockpit:
        people = {person: cockpit.seats_of(person) for _, person in cockpit.seats}
        return {name if name in ship.officers.values() else title(seats[0]): seats for name, seats in people.items()}
    return {role.name: tuple(s for s in role.stations if s != "wing" or ship.squadrons) for role in ROLES}
