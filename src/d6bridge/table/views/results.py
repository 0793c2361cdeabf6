"""What a player's own orders did in the last turn."""

from d6bridge.formats.story import Line, actor_in, exchange, exchanges, has_failed, made_good, retold
from d6bridge.rules.events import Event
from d6bridge.rules.facts.departments import Accounted
from d6bridge.rules.facts.movement import HeldFast
from d6bridge.rules.space.paths import is_stuck
from d6bridge.rules.stations import LEADERS, Station
from d6bridge.table.battle.game import Game
from d6bridge.table.drafts.drafting import seats_with
from d6bridge.table.views.turns import last_finished
from d6bridge.table.views.viewpoint import Viewpoint, heard, hidden_to

_ROUTINE = ("initiative", "evade", "unfired")


def last_turn(game: Game, viewpoint: Viewpoint) -> list[Event]:
    turn = last_finished(game.battle)
    events = [event for _, events in game.recent for event in events if event.turn == turn]
    return heard(events, viewpoint, hidden_to(game.battle, viewpoint))


def own_results(game: Game, ship: str, station: Station) -> list[str]:
    """On a small craft, for all the seats of the person at that station."""
    own = game.battle.ships[ship]
    events, seats = last_turn(game, Viewpoint(own.side)), dict.fromkeys((station, *seats_with(own, station)))
    events = [event for event in events if event.kind != "initiative"]  # which nobody chose
    lines = (line for seat in seats for line in station_results(events, [ship, *own.squadrons], seat))
    past = {str(event.fact) for event in events if isinstance(event.fact, HeldFast) and not is_stuck(own)}
    told = map(str, dict.fromkeys(lines) if own.mounts else lines)
    return [line + " It is free now." * (line in past) for line in told]


def station_results(events: list[Event], units: list[str], station: Station) -> list[Line]:
    """`units` is the ship, then its squadrons. Its shots come first, then failures, then the rest.

    The fire that it answers for follows. Last come what is routine, and a failure that another try made good.
    """
    ship = units[0]
    done = list(retold(event for event in _standing(events) if event.station == station and actor_in(event) in units))
    retried = made_good(done)

    fire = [shots for shots in exchanges(events) if ship in shots[0].about]
    if station not in LEADERS:
        fire = [shots for shots in fire if station in ("pilot", "shields") and shots[0].about[0] == ship]
    own = exchanges(event for event in events if event.station == station and actor_in(event) in units)

    def is_minor(event: Event) -> bool:
        fact = event.fact
        if isinstance(fact, Accounted) and fact.order:
            return fact.order.do in ("assist", "command" if fact.success else "evade")
        return event.kind in _ROUTINE or fact in retried

    return [
        *map(exchange, own),
        *(Line.of(event) for event in sorted(done, key=has_failed, reverse=True) if not is_minor(event)),
        *map(exchange, fire),
        *map(Line.of, sorted(filter(is_minor, done), key=lambda event: event.kind != "unfired")),
    ]


def _standing(events: list[Event]) -> list[Event]:
    """A turn that is played on past the battle's end is accounted for again, and only the last account stands."""
    accounted = [at for at, event in enumerate(events) if isinstance(event.fact, Accounted)]
    ends = [at for at, event in enumerate(events) if event.kind == "end" and accounted and at < accounted[-1]]
    return [event for at, event in enumerate(events) if not (ends and at < ends[-1] and at in accounted)]
