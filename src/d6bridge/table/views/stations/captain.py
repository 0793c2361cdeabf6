"""The captain and the first officer: the chain of command, who asks for what, and automatic allies."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.captains.intent import AllyRequest
from d6bridge.rules.crews.bridge import duty_boost
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import ESSENTIAL, OFFICERS, STATIONS, Station
from d6bridge.table.drafts.editing import automatic_allies
from d6bridge.table.drafts.edits import AddOrder, DropOrder, Edit
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.contacts import ships_first
from d6bridge.table.views.stations.offers import Pick, pick
from d6bridge.table.views.stations.plays import PlayView, requests_for, shown_play
from d6bridge.table.views.stations.standing import standing_of

_ALL_GIVEN = "All your dice are given. Take one back first."


class Grant(Struct, frozen=True):
    """How a leader gives an order, or takes it back. With no die to spare, it is given `instead` of another."""

    commands: list[Edit]
    instead: Order | None = None
    closed: str | None = None


class Link(Struct, frozen=True):
    """An officer in the chain of command, as a leader sees them. The first of the `picks` is the command."""

    station: Station
    under: Station | None
    consequence: str
    is_hampered: bool
    is_essential: bool
    picks: list[Pick]
    grant: Grant


class Plea(Struct, frozen=True):
    """What an officer wants a die for. It is `met` once either leader has given one."""

    pick: Pick
    title: str
    effect: str
    play: PlayView | None
    met: bool
    grant: Grant


class Ally(Struct, frozen=True):
    name: str
    request: AllyRequest


class Leadership(Struct, frozen=True):
    """`left_out` are those of the three that a captain must always command, who as yet are not."""

    chain: list[Link]
    left_out: list[Station]
    asks: list[Plea]
    allies: list[Ally]
    enemies: list[str]

    def link_to(self, officer: Station) -> Link:
        return next(link for link in self.chain if link.station == officer)


def panel(console: Console, station: Station) -> Leadership:
    ship, game, in_command = console.ship, console.game, station == console.ship.bridge.in_command
    links = [_link(console, station, officer) for officer in STATIONS[STATIONS.index(station) + 1 :]]
    allies = automatic_allies(game, ship.name) if in_command else []
    return Leadership(
        links,
        [link.station for link in links if link.is_essential and link.is_hampered],
        list(_pleas(console, station)),
        [Ally(name, _request_to(console, name)) for name in allies],
        ships_first(console.known.enemy_ships(ship)) if allies else [],
    )


def _request_to(console: Console, ally: str) -> AllyRequest:
    """Without a target that has since been hidden."""
    request = console.game.seating.requests.get(ally, AllyRequest())
    return request if console.known.find(request.attack) else replace(request, attack=None)


def _link(console: Console, leader: Station, officer: Station) -> Link:
    budget, bridge = console.budget, console.ship.bridge
    picks = [pick(console, "Command", Order(leader, "command", officer))]
    if officer in OFFICERS:
        picks.append(pick(console, f"{duty_boost(bridge, leader).signed} to rolls", Order(leader, "boost", officer)))
    picks.append(pick(console, "+1 order", Order(leader, "boost", officer, "command")))
    under = "first_officer" if officer in budget.charge else bridge.in_command
    commanded = officer in budget.commanded
    return Link(
        station=officer,
        under=under if commanded else None,
        consequence=standing_of(console, officer).text,
        is_hampered=not commanded,
        is_essential=officer in ESSENTIAL and officer not in bridge.disabled,
        picks=picks,
        grant=_grant(console, picks[0]),
    )


def _pleas(console: Console, leader: Station) -> Iterator[Plea]:
    """An officer whose orders wait for a command is asking for one. A first officer hears only those."""
    draft, in_command = console.draft, leader == console.ship.bridge.in_command
    for officer in STATIONS[STATIONS.index(leader) + 1 :]:
        asked = [order for order in draft.asks if order.to == officer]
        held = [order for order in draft.held if order.by == officer]
        if held or any(order.do == "command" for order in asked):
            wanted = pick(console, "Command", Order(leader, "command", officer))
            play = next((play for play in shown_play(console.at(officer), officer) if play.taken), None)
            orders = "; ".join(map(str, dict.fromkeys(held or console.orders_of(officer)))) or "Carry on"
            words = (play.title, play.effect) if play else (orders, "")
            yield Plea(wanted, *words, play, officer in console.budget.commanded, _grant(console, wanted))
        for order in (order for order in asked if order.do == "boost" and in_command):
            wanted = pick(console, "Boost", order)
            option = next((option for option in requests_for(console, officer) if option.order == order), None)
            words = (option.title, option.effect) if option and not wanted.given else (str(order), "")
            yield Plea(wanted, *words, None, bool(wanted.given), _grant(console, wanted))


def _grant(console: Console, wanted: Pick) -> Grant:
    ship, order = console.ship.name, wanted.order
    if wanted.given:
        return Grant([DropOrder(ship, order)])
    if console.budget.spare[order.by] or order.by in console.ship.bridge.disabled:
        return Grant([AddOrder(ship, order)], closed=wanted.closed)
    if not (instead := _least_missed(console, order.by)):
        return Grant([], closed=_ALL_GIVEN)
    return Grant([DropOrder(ship, instead), AddOrder(ship, order)], instead)


def _least_missed(console: Console, leader: Station) -> Order | None:
    """An order that nobody asked for, and that no other rests on."""
    budget = console.budget
    working = {order.by for order in console.plan.orders} & console.players
    relied_on = {*ESSENTIAL, "first_officer", *working, *(order.to for order in console.draft.asks)}
    spare = (
        order
        for order in (*budget.given["boost"], *budget.given["command"])
        if order.by == leader and order not in console.draft.asks
        if order.do == "boost" or order.to not in relied_on
    )
    return next(spare, None)
