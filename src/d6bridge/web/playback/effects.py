"""What each beat looks and sounds like."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from d6bridge.formats.story import damage_done, weight
from d6bridge.rules.damage.part_names import system_of
from d6bridge.rules.facts.departments import Braced
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.facts.fire import Beam, CraftDamage
from d6bridge.rules.setup.sheets import Battery
from d6bridge.web.playback.beats import Beat
from d6bridge.web.playback.gunfire import gunfire
from d6bridge.web.playback.strokes import Brush, Sound, Stroke, colour
from d6bridge.web.plot.drawing import turned
from d6bridge.web.plot.marks import Mark


class _Ring(NamedTuple):
    motion: str
    style: str
    sound: str | None = None


_RINGS = {
    "reveal": _Ring("close", "fire", "alarm"),
    "surrendered": _Ring("burst", "", "ping"),
    "captured": _Ring("close", "good", "alarm"),
    "hail": _Ring("close", "", "ping"),
    "withdrawn": _Ring("burst", "", "engines"),
    "lock": _Ring("close", "good", "ping"),
    "success": _Ring("burst", "good"),
    "failure": _Ring("close", "fire"),
}


def effects(
    brush: Brush, beat: Beat, marks: Mapping[str, Mark], batteries: Mapping[str, Battery], *, in_full: bool
) -> Iterator[Stroke | Sound]:
    """A beat that is drawn `in_full` gets more shots, and its figure."""
    unit, target = marks[beat.unit], marks[beat.target or beat.unit]
    fact = beat.events[0].fact if beat.events else None
    if beat.target:
        yield brush.ray((unit.place, target.place), f"{colour(unit)} aim", 0, 1, 0.06)._replace(motion="hold")
    match beat.look:
        case "fire":
            yield from gunfire(brush, beat.events, marks, batteries, in_full=in_full)
            if beat.end:
                yield from _explosion(
                    Brush(brush.scale, brush.at + brush.ms // 3, brush.ms * 2 // 3), target, 1.7, in_full
                )
        case "destroyed":
            yield from _explosion(brush, unit, 1.7, in_full)
        case "collision":
            yield from _explosion(brush, unit, 0.7, in_full, "hit")
        case "ram" if fact and fact.succeeded:
            yield from _explosion(brush, target, 1, in_full)
        case "boarding":
            yield from _boarding(brush, unit, target)
        case "jumped" | "arrived":
            yield from _jump(brush, unit, leaving=beat.look == "jumped")
        case "brace" if isinstance(fact, Braced):
            yield from (brush.shield(unit, arc, 0, 0.8) for arc in fact.arcs)
        case look if ring := _RINGS.get(look):
            yield brush.on(target.place, "wave", ring.motion, ring.style, 0, 0.8, target.size * 1.3)
            if ring.sound:
                yield Sound(ring.sound, brush.at)
    if in_full and beat.look in ("fire", "collision") and not beat.end:
        words = brush.on((target.x, target.box.top - brush.scale / 2), "words", "rise", "", 0.3, 0.7, brush.scale * 1.4)
        yield words._replace(far=0.5, text=_figure(beat))


def _jump(brush: Brush, mark: Mark, *, leaving: bool) -> Iterator[Stroke | Sound]:
    """A streak of light runs out ahead of the ship, or in from behind it."""
    far = turned((0, -40 * brush.scale), mark.unit.heading + 180 * (not leaving), *mark.place)
    yield Sound("jump", brush.at)
    yield brush.ray((mark.place, far), colour(mark), 0, 0.6, 0.5)
    yield brush.on(mark.place, "blast", "burst", "ion", 0 if leaving else 0.2, 0.6, mark.size * 1.8)


def _boarding(brush: Brush, unit: Mark, target: Mark) -> Iterator[Stroke | Sound]:
    for start in (0, 0.12, 0.24):
        boat = brush.between((unit.place, target.place), "glowing", "fly", colour(unit), start, 0.4, brush.scale / 3)
        yield boat._replace(path="M0 0h1")
        yield (flash := brush.on(target.place, "blast", "burst", "fire", start + 0.4, 0.25, target.size / 3))
        yield Sound("hit", flash.at)


def _explosion(
    brush: Brush, mark: Mark, share: float, in_full: bool, sound: str = "explosion"
) -> Iterator[Stroke | Sound]:
    size = mark.size * share
    yield Sound(sound, brush.at)
    yield brush.on(mark.place, "blast", "burst", "fire", 0.15 * in_full, 0.7, size)
    yield brush.on(mark.place, "wave", "burst", "fire", 0.2, 0.8, size * 1.8)
    for number in range(8) if in_full else ():
        if number < 3:
            along = turned((0, (number - 1) * 0.6 * mark.size), mark.unit.heading, *mark.place)
            yield brush.on(along, "blast", "burst", "fire", 0.06 * number, 0.3, size * 0.4)
        debris = brush.on(mark.place, "glowing", "fly", "fire", 0.2, 0.7, size / 40)
        yield debris._replace(angle=20 + 47 * number, far=50 + number * 23 % 40, path="M0 0h5")


def _figure(beat: Beat) -> str:
    """The worst of it, in a word or two."""
    if not (hits := [event for event in beat.events if event.kind != "miss"]):
        return "miss"
    if any(hit.result == Beam(True) for hit in hits):
        return "held"
    if isinstance(worst := max(hits, key=lambda hit: weight([hit])).result, CraftDamage):
        return str(CraftDamage(worst.band)).lower().rstrip(".")
    if not (damage := damage_done(hits)):
        return counted(len(hits), "hit")
    if not damage.losses:
        return "bridge hit" if damage.disabled else "no damage"
    loss = max(damage.losses, key=lambda loss: (system_of(loss.part) != "shields", loss.points))
    return str(loss._replace(left=None))
