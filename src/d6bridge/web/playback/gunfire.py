"""What fire looks like. Each kind of weapon has its own look, and many guns look like more than one."""

import re
from collections.abc import Iterator, Mapping
from math import ceil, dist
from typing import Literal

from d6bridge.rules.damage.part_names import system_of
from d6bridge.rules.events import Event
from d6bridge.rules.facts.fire import CraftDamage, Damage, Shot
from d6bridge.rules.setup.sheets import Battery, names_a_missile
from d6bridge.web.playback.strokes import Brush, Sound, Stroke, colour
from d6bridge.web.plot.drawing import Point, spaced, turned
from d6bridge.web.plot.marks import Mark

Look = Literal["gun", "ion", "tractor", "lance", "missile"]

MOST_DRAWN = 7  # of the shots of a beat that is dwelt on

_ABREAST = 4
_LANCE = re.compile(r"\blances?\b|beam|superlaser", re.IGNORECASE)
_STAGGER = (0, -0.6, 0.6, -0.3, 0.3, -0.8, 0.8)  # where along a hull each shot leaves or lands
_SPARK = "M0 0l.5-.5.5 1 .5-1 .5 1 .5-1 .5.5h1"
_CRACKLE = "M-9-2l4 3 2-5 3 5 3-4 2 4 4-2M-2-10l3 4-3 3 4 3-3 4 3 3-2 3M-7 6l4-1 1 3M7-6l-3 1-1-3"


def look_of(shot: Shot) -> Look:
    if shot.weapon != "gun":
        return shot.weapon
    return "missile" if names_a_missile(shot.battery) else "lance" if _LANCE.search(shot.battery) else "gun"


def gunfire(
    brush: Brush, shots: list[Event], marks: Mapping[str, Mark], batteries: Mapping[str, Battery], *, in_full: bool
) -> Iterator[Stroke | Sound]:
    """A shot by many guns goes in several waves. Where there are too many to draw, those that hit are drawn."""
    target, *firers = (marks[name] for name in shots[0].about)
    waves = [
        (event, shot, guns)
        for event in shots
        if isinstance(shot := event.fact, Shot)
        for guns in _waves(firers[0].unit.fighters or getattr(batteries.get(shot.battery), "guns", 1), shot)
    ]
    chosen = sorted(range(len(waves)), key=lambda place: not waves[place][1].success)[: MOST_DRAWN if in_full else 1]
    for order, place in enumerate(sorted(chosen)):
        (event, shot, guns), firer = waves[place], firers[order % len(firers)]
        start, flight = 0.32 * order / len(chosen), 0.26 if in_full else 0.5
        ends = _along(firer, _STAGGER[order]), _along(target, _STAGGER[-order] * 0.8)
        is_stopped = shot.success and not _gets_through(event)
        if not shot.success:
            ends = ends[0], _past(ends[0], target, (-1) ** order)
        elif is_stopped:
            ends = ends[0], _short_of(*ends, target.size * 0.7)

        look = look_of(shot)
        flying = _flying(brush, look, ends, colour(firer), guns, start, flight)
        yield flying
        yield Sound(look, flying.at)
        if in_full and look == "gun" and guns > 1:
            yield brush.on(ends[0], "blast", "burst", "fire", start, 0.12, brush.scale * 0.9)
        lands = start + flying.ms / brush.ms if flying.motion != "glow" else start + 0.08
        if shot.success and look != "tractor":
            impact = _impact(brush, look, target, shot, ends[1], lands, is_stopped=is_stopped)
            yield impact
            yield Sound("shield" if is_stopped else "hit", impact.at)


def _waves(guns: int, shot: Shot) -> list[int]:
    """How many bolts fly abreast in each."""
    each = ceil(guns / shot.shots)
    return [min(_ABREAST, each)] * (1 if shot.weapon == "tractor" else min(MOST_DRAWN, ceil(each / _ABREAST)))


def _flying(
    brush: Brush, look: Look, ends: tuple[Point, Point], side: str, abreast: int, start: float, flight: float
) -> Stroke:
    match look:
        case "lance":
            return brush.ray(ends, side, start, flight * 1.4, 0.3)
        case "tractor":
            cone = brush.between(ends, "cone", "glow", "good", start, 1 - start, brush.scale)
            ripples = (f"M{x:.1f}-{x / cone.far * 2:.1f}v{x / cone.far * 4:.1f}" for x in spaced(0, cone.far, 9) if x)
            return cone._replace(path=f"M0 0L{cone.far:.1f}-2v4z{''.join(ripples)}")
        case "missile":
            return brush.between(ends, "missile", "swerve", side, start, flight * 1.6, brush.scale * 0.4)
        case "ion":
            return brush.between(ends, "spark", "fly", "ion", start, flight * 1.2, brush.scale * 0.7)._replace(
                path=_SPARK
            )
    bolts = "".join(f"M{-3 * (n % 2)} {y:.1f}h-5" for n, y in enumerate(spaced(-1.4 * abreast, 1.4 * abreast, abreast)))
    return brush.between(ends, "glowing", "fly", side, start, flight, brush.scale * 0.26)._replace(path=bolts)


def _impact(brush: Brush, look: Look, target: Mark, shot: Shot, at: Point, start: float, *, is_stopped: bool) -> Stroke:
    if look == "ion":
        crackle = brush.on(target.place, "spark", "flicker", "ion", start, 0.4, target.size / 11)
        return crackle._replace(path=_CRACKLE, angle=shot.shot * 70)
    if is_stopped:
        return brush.shield(target, shot.arc, start, 0.3)
    size = max(brush.scale * 1.8, target.size * 0.7) * (1.5 if look == "missile" else 1)
    return brush.on(at, "blast", "burst", "fire", start, 0.32, size)


def _along(mark: Mark, share: float) -> Point:
    return turned((0, -share * mark.size), mark.unit.heading, *mark.place)


def _short_of(start: Point, end: Point, by: float) -> Point:
    share = max(0.3, 1 - by / (dist(start, end) or 1))
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _past(start: Point, target: Mark, hand: int) -> Point:
    """Wide to one hand, and well beyond."""
    gap = dist(start, target.place) or 1
    east, south = (target.x - start[0]) / gap, (target.y - start[1]) / gap
    wide, far = hand * target.reach(-south, east) * 1.5, 2 * target.size
    return target.x + east * far - south * wide, target.y + south * far + east * wide


def _gets_through(hit: Event) -> bool:
    """A hit whose result is not known is drawn as one that the shields took."""
    if isinstance(done := hit.result, Damage):
        return bool(done.disabled) or any(system_of(loss.part) != "shields" for loss in done.losses)
    return done.band not in ("no_damage", "shields_blown") if isinstance(done, CraftDamage) else done is not None
