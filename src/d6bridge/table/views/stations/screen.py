"""A player's screen for one role: its main choice, what its other stations could ask for, and what Ready does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.advice.plays.play import LONG_SHOT, STANDING_BY
from d6bridge.rules.departments.power import is_reset
from d6bridge.rules.geometry import Pose
from d6bridge.rules.orders import Order
from d6bridge.rules.space.paths import planned_end
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import GUN_SEATS, LEADERS, Station, title
from d6bridge.rules.units import Ship
from d6bridge.table.battle.game import Game
from d6bridge.table.commands import Ready
from d6bridge.table.drafts.edits import Ask, Edit, SetOrders
from d6bridge.table.views.stations.captain import Leadership
from d6bridge.table.views.stations.comparison import Comparison, compare
from d6bridge.table.views.stations.grants import Grant
from d6bridge.table.views.stations.news import Hull, hulls
from d6bridge.table.views.stations.plays import PlayView
from d6bridge.table.views.stations.roles import Role, roles_for
from d6bridge.table.views.stations.view import StationView

MOST_PICTURED = 3
_FULL_STOP = re.compile(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])\. ")  # but not in a name such as St. Ives


class Card(NamedTuple):
    """`state` is "taken", "suggested" or empty. A tap sends the `commands`, in order."""

    play: PlayView
    state: str
    commands: list[Edit]


class Request(NamedTuple):
    """What one of the captain's dice would buy a station.

    `state` is "open", "asked", "granted", or "spared" for a die that was given unasked. A tap makes the request, or
    takes it back. A player who is also the captain makes the `grant` too.
    """

    station: Station
    title: str
    effect: str
    play: PlayView | None
    state: str
    commands: list[Edit]
    grant: Grant | None = None


class Screen(NamedTuple):
    """`course` and `target` are those of the card that is taken or suggested, and `about` the enemies that matter.

    `shared` is what every card would say, and so none does. Ready first sends what is `suggested`, and names all that
    is `chosen`, but for a captain's own orders, which their rows name.
    """

    role: str
    character: str | None
    points: int | None
    main: StationView
    others: list[StationView]
    shared: str
    cards: list[Card]
    comparisons: list[Comparison]
    requests: list[Request]
    course: Pose | None
    target: str | None
    about: list[str]
    hulls: list[Hull]
    suggested: list[Edit]
    chosen: list[str]

    @property
    def ready(self) -> list[Edit | Ready]:
        orders = tuple(command for command in self.suggested if isinstance(command, SetOrders))
        return [*(command for command in self.suggested if command not in orders), Ready(self.main.ship, orders=orders)]

    @property
    def no_more(self) -> Ready | None:
        """For a leader who has begun, and wants to grant no more. Their own stations use the dice that they have."""
        if not (self.main.decided and any(card.state == "suggested" for card in self.cards)):
            return None
        at_work = {view.station for view in self.others if not view.standing.awaits_die}
        orders = (each for each in self.suggested if isinstance(each, SetOrders) and each.station in at_work)
        return Ready(self.main.ship, orders=tuple(orders))


def screens_of(game: Game, views: list[StationView]) -> list[Screen]:
    """`views` are all of one player's."""
    screens = []
    for name in dict.fromkeys(view.ship for view in views):
        ship, aboard = game.known(name).ships[name], {view.station: view for view in views if view.ship == name}
        chief = aboard.get(ship.crew.in_command)
        roles = [Role(_seat_name(seat), seat) for seat in aboard] if ship.cockpit else roles_for(aboard)
        for role in roles:
            others = [aboard[station] for station in role.others if station != "wing" or ship.squadrons]
            screens.append(_screen(game.known(name), ship, role.name, aboard[role.main], others, chief))
    return screens


def _seat_name(seat: Station) -> str:
    return "Gunner" if seat in GUN_SEATS else "Engineer" if seat == "engineering" else title(seat)


def _screen(
    known: Battle, ship: Ship, role: str, main: StationView, others: list[StationView], chief: StationView | None
) -> Screen:
    people = (ship.aboard.get(view.officer or "") for view in (main, *others))
    character = next(filter(None, people), None)
    cards = _worth_showing(list(_cards(main)))
    leadership = chief.panel if chief and isinstance(chief.panel, Leadership) else None
    shown, shared = next((card for card in cards if card.state), None), _shared([card.play for card in cards])
    coming = shown.play if shown and shown.state == "suggested" and main is chief else None
    requests = [request for view in others if (request := _request(view, leadership, coming))]
    requests += _boosts(main, is_crowded=bool(requests)) if not leadership else ()
    used = [request for request in requests if request.state == "spared"]
    suggested = shown.commands if shown and shown.state == "suggested" else []
    plan = replace(main.plan, **shown.play.command.fields) if shown else main.plan
    is_steering = main.station == "pilot" and bool(plan.speed or plan.turn)
    aimed = [order.target for order in (shown.play.command.orders if shown else main.orders) if order.do == "fire"]
    hurt = shown.play.dealt.what if shown and shown.play.dealt else None
    target = next(filter(None, aimed), hurt or plan.target if aimed or main.station in GUN_SEATS else None)
    enemies = {enemy.name: enemy for enemy in known.enemy_ships(ship)}
    ranged = shown.play.gap[0] if shown and shown.play.gap else None
    enemy = enemies.get(target or ranged or plan.target or "") or known.nearest_enemy_ship(ship)
    titles = [*([shown.play.title] if shown else ()), *(request.title for request in used)]
    named = [enemy and enemy.name, *(name for card in cards for name in _named_by(card.play))]
    return Screen(
        role=role,
        character=character.name if character else main.officer,
        points=character.character_points if character else None,
        main=main,
        others=others,
        shared=". ".join(shared),
        cards=[card._replace(play=_without(card.play, shared)) for card in cards],
        comparisons=compare([card.play for card in cards]),
        requests=requests,
        course=planned_end(known, replace(ship, plan=plan)) if is_steering else None,
        target=target,
        about=list(dict.fromkeys(name for name in named if name and known.find(name)))[:MOST_PICTURED],
        hulls=hulls(ship, enemy),
        suggested=[*suggested, *(request.commands[0] for request in used)],
        chosen=titles[: bool(suggested)] if main is chief else titles,
    )


def _cards(view: StationView) -> Iterator[Card]:
    """A station that awaits the captain's die asks for it by choosing. A leader's card spends what is left."""
    asking = [Ask(view.ship, view.station, "command")] * view.standing.awaits_die
    is_open = not any(play.taken for play in view.plays) and (not view.decided or view.station in LEADERS)
    for place, play in enumerate(view.plays):
        state = "taken" if play.taken else "suggested" if is_open and not place else ""
        yield Card(play, state, [play.command, *asking])


def _worth_showing(cards: list[Card]) -> list[Card]:
    """There are always two to choose from, and a third only if it is the best at something."""
    reasons = [comparison.reason for comparison in compare([card.play for card in cards])]
    kept = [card for card, reason in zip(cards[1:], reasons[1:], strict=True) if reason]
    return [card for card in cards if card is cards[0] or card.state or card in (kept or cards[1:2])]


def _named_by(play: PlayView) -> list[str | None]:
    aimed = (order.target for order in play.command.orders)
    ranged, hurt = play.gap[0] if play.gap else None, play.dealt.what if play.dealt else None
    return [play.command.target, *aimed, ranged, hurt, *play.about]


def _shared(plays: list[PlayView]) -> list[str]:
    said = [_FULL_STOP.split(f"{play.effect}. {play.also}") for play in plays]
    return [line for line in said[0] if line and all(line in other for other in said)] if said[1:] else []


def _without(play: PlayView, shared: list[str]) -> PlayView:
    texts = {field: _FULL_STOP.split(getattr(play, field)) for field in ("effect", "also")}
    return replace(play, **{field: ". ".join(s for s in text if s not in shared) for field, text in texts.items()})


def _request(view: StationView, own_captain: Leadership | None, coming: PlayView | None) -> Request | None:
    """A die may be `coming` from the card that the player's own Ready would take."""
    is_coming = coming and any(order.to == view.station for order in coming.backing)
    taken = next((play for play in view.plays if play.taken), None)
    option = next((option for option in view.asks if option.command.want == "command"), None)
    has_die, is_asking = not view.standing.awaits_die, bool(view.held or view.asking)
    ask, link = Ask(view.ship, view.station, "command"), own_captain.link_to(view.station) if own_captain else None
    if view.orders or is_asking or (has_die and taken):
        undo: list[Edit] = [SetOrders(view.ship, view.station, teams=()), replace(ask, asking=False)]
        undo += link.grant.commands if link and link.picks[0].given else ()
        words = (taken.title, taken.effect) if taken else (_listed(view.orders), "")
        return Request(view.station, *words, taken, "granted" if has_die else "asked", undo)
    if not view.plays or not (has_die or is_coming or (option and option.worthwhile)):
        return None
    orders = (play := view.plays[0]).command.orders
    is_needless = bool(orders) and all(map(is_reset, orders))  # power lapses by itself
    if play.title == STANDING_BY or (not has_die and (is_needless or (play.chance or 1) < LONG_SHOT)):
        return None
    request = Request(view.station, play.title, play.effect, play, "open", [play.command])
    if has_die:
        return request if view.decided else request._replace(state="spared")
    request = request._replace(commands=[play.command, ask, *(link.grant.commands if link else ())])
    if is_coming and not view.decided:
        return request._replace(state="spared")
    return request._replace(grant=link.grant) if link else request


def _listed(orders: list[Order]) -> str:
    return "; ".join(map(str, dict.fromkeys(orders))) or "Carry on"


def _boosts(view: StationView, *, is_crowded: bool) -> list[Request]:
    """Those that were asked for; or else the best, if it is worth a die and the screen has no other request."""
    asks = [option for option in view.asks if option.command.want != "command" or not view.standing.awaits_die]
    shown = [option for option in asks if option.asked]
    if not shown and (not is_crowded or view.standing.is_hampered):
        shown = [option for option in asks if option.worthwhile][:1]
    return [Request(view.station, f.title, f.effect, None, "asked" if f.asked else "open", [f.command]) for f in shown]
