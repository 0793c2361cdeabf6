"""The captain and the first officer: their dice, the chain of command, and automatic allies."""

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.advice.captains.intent import AllyRequest
from d6bridge.rules.crews.bridge import duty_boost
from d6bridge.rules.orders import Order
from d6bridge.rules.stations import ESSENTIAL, OFFICERS, STATIONS, Station
from d6bridge.table.drafts.editing import automatic_allies
from d6bridge.table.views.stations.console import Console
from d6bridge.table.views.stations.contacts import ships_first
from d6bridge.table.views.stations.grants import Dice, Grant, UseView, dice_of, grant, use_views
from d6bridge.table.views.stations.offers import Pick, pick
from d6bridge.table.views.stations.standing import standing_of


class Link(Struct, frozen=True):
    """An officer in the chain of command, as a leader sees them. The first of the `picks` is the command."""

    station: Station
    under: Station | None
    consequence: str
    is_hampered: bool
    is_essential: bool
    picks: list[Pick]
    grant: Grant


class Ally(Struct, frozen=True):
    name: str
    request: AllyRequest


class Leadership(Struct, frozen=True):
    """`left_out` are those of the three that a captain must always command, who as yet are not."""

    chain: list[Link]
    left_out: list[Station]
    dice: Dice
    uses: list[UseView]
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
        dice_of(console, station),
        use_views(console, station),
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
        grant=grant(console, picks[0]),
    )
