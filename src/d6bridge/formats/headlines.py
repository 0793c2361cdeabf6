"""A turn in a few words, for the top of its story."""

from collections.abc import Collection, Iterator, Mapping

from d6bridge.formats.story import Line, actor_in, damage_done, exchange, exchanges, is_news, is_shot, weight
from d6bridge.rules.damage.part_names import system_of
from d6bridge.rules.events import Event
from d6bridge.rules.facts.attempts import Tried
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.facts.fire import Beam, CraftDamage
from d6bridge.rules.stations import Station

Players = Mapping[tuple[str, Station | None], str]  # who has each station of each ship

_QUIET, _MISSED, _HIT, _HURT, _NEWS, _FATE = range(6)
_FATES = ("destroyed", "captured", "surrendered", "jumped", "withdrawn")
_HEAVY = 5  # points of damage


def headline(events: list[Event], ours: Collection[str], players: Players, minor: Collection[str] = ()) -> Line:
    """The `effect` is the detail beneath it. What befalls a `minor` unit, such as a squadron, is no great news."""
    *_, line = max(_candidates(events, ours, players, minor), default=(Line("Not a shot is fired"),))
    return line


def player_of(event: Event, players: Players) -> str | None:
    return players.get((actor_in(event) or "", event.station))


def _candidates(
    events: list[Event], ours: Collection[str], players: Players, minor: Collection[str]
) -> Iterator[tuple[int, bool, float, Line]]:
    """They compare by rank, then by whether they concern us, and then by size."""
    fire = exchanges(events)
    for shots in fire:
        rank, words = _of_fire(shots, players)
        is_ours = any(name in ours for name in shots[0].about)
        size = weight(shots) / (10 if shots[0].about[0] in minor else 1)
        yield rank, is_ours, size, Line(words, str(exchange(shots)))
    for place, event in enumerate(events):
        is_ours = any(name in ours for name in event.about)
        line = Line(event.text.rstrip("."), event.effect)
        if isinstance(tried := event.fact, Tried):
            line = Line(tried.gist, tried.detail)
        if event.kind == "destroyed" and place and is_shot(last := events[place - 1]) and last.about[0] in event.about:
            shots = next(shots for shots in fire if shots[0].about == last.about)
            line = Line(f"{_firer(last, players)} destroys {last.about[0]}", str(exchange(shots)))
        if event.kind in _FATES:
            yield _HURT if actor_in(event) in minor else _FATE, is_ours, place, line
        elif is_news(event) and event.kind not in ("end", "objective") and event.fact:
            yield _NEWS, is_ours, place, line
        elif event.kind == "jump" and is_ours:
            yield _MISSED, True, 1, line


def _of_fire(shots: list[Event], players: Players) -> tuple[int, str]:
    hits = [shot for shot in shots if shot.kind == "hit"]
    firer, target = _firer((hits or shots)[0], players), shots[0].about[0]
    if not hits:
        return _MISSED, f"{target} comes through untouched" if shots[1:] else f"{firer} misses {target}"
    if any(hit.result in (Beam(True), CraftDamage("held")) for hit in hits):
        return _NEWS, f"{firer} has {target} in a tractor beam"
    if not (damage := damage_done(hits)):
        if weight(hits) >= 2:
            return _HURT, f"{firer} scores on {target}"
        return _HIT, f"{firer} lands {counted(len(hits), 'hit')} on {target}"
    harm = {loss.part: loss.points for loss in damage.losses if loss.points and system_of(loss.part) != "shields"}
    if damage.disabled:
        return _HURT, f"{firer} hits {target}'s bridge"
    if "fighters" in harm:
        return _HURT, f"{firer} shoots down {harm['fighters']} of {target}"
    if list(harm) == ["ion"]:
        return _HURT, f"{firer} ionizes {target}"
    if harm:
        return _HURT, f"{firer} {'tears into' if sum(harm.values()) >= _HEAVY else 'breaks through to'} {target}"
    return _HIT, f"{firer} batters {target}'s shields" if damage.losses else f"{target} shrugs it off"


def _firer(shot: Event, players: Players) -> str:
    return player_of(shot, players) or shot.about[1]
