"""What each beat looks and sounds like. Places are the plot's, where north is negative."""

from collections.abc import Iterator, Mapping
from math import atan2, degrees, hypot
from typing import NamedTuple

from d6bridge.formats.story import damage_done, weight
from d6bridge.rules.damage.parts import system_of
from d6bridge.rules.events import Event
from d6bridge.rules.facts.departments import Braced
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.facts.fire import CraftDamage, Damage, Shot
from d6bridge.rules.geometry import ARC_BEARING, Placed, moved
from d6bridge.table.views.field import UnitView
from d6bridge.web.playback.beats import Beat
from d6bridge.web.plot.labels import Box, text_width


class Effect(NamedTuple):
    """A `shape` that makes one of the script's `motion`s, `at` so many milliseconds into its frame."""

    shape: str
    motion: str
    style: str
    x: float
    y: float
    at: int
    ms: int
    size: float
    angle: float = 0
    far: float = 0
    text: str = ""

    @property
    def lettered(self) -> Box:
        """All that its text passes over as it rises. It is bold, and so wider than a label's."""
        return Box.around(
            self.x, self.y - self.far / 2, 0.6 * text_width(self.text, self.size), (self.size + self.far) / 2
        )


class Sound(NamedTuple):
    name: str
    at: int


class _Ring(NamedTuple):
    motion: str
    style: str
    size: float
    sound: str | None = None


_RINGS = {
    "reveal": _Ring("close", "fire", 2.4, "alarm"),
    "surrendered": _Ring("burst", "", 3.5, "ping"),
    "captured": _Ring("close", "good", 2.4, "alarm"),
    "hail": _Ring("close", "", 2.2, "ping"),
    "withdrawn": _Ring("burst", "", 2.5, "engines"),
    "lock": _Ring("close", "good", 1.9, "ping"),
    "success": _Ring("burst", "good", 2.4),
    "failure": _Ring("close", "fire", 1.9),
}


class Painter(NamedTuple):
    """Draws beats between `at` and `at + ms`. A beat that is `dwelt_on` gets more shots, and its figures."""

    units: Mapping[str, UnitView]
    scale: float
    at: int
    ms: int
    dwelt_on: bool

    def paint(self, beat: Beat) -> Iterator[Effect | Sound]:
        unit, target = self.units[beat.unit], self.units[beat.target or beat.unit]
        fact = beat.events[0].fact if beat.events else None
        if beat.target:
            for name in beat.events[0].about:
                if name != beat.target:
                    yield self._between(self.units[name], target, "line", "glow", _colour(unit), 0, 1, 0.12)
        match beat.look:
            case "fire":
                yield from self._fire(beat, unit, target)
            case "destroyed":
                yield from self._explosion(unit, 4 if unit.kind == "ship" else 2.4)
            case "collision":
                yield from self._explosion(unit, 2, "hit")
            case "ram" if fact and fact.succeeded:
                yield from self._explosion(target, 3)
            case "boarding":
                yield from self._boarding(unit, target)
            case "jumped" | "arrived":
                yield from self._jump(unit, leaving=beat.look == "jumped")
            case "brace" if isinstance(fact, Braced):
                flare = self._on(unit, "arc", "flare", "", 0, 0.8, 1.1)
                yield from (flare._replace(angle=unit.heading + ARC_BEARING[arc]) for arc in fact.arcs)
            case look if ring := _RINGS.get(look):
                yield self._on(target, "wave", ring.motion, ring.style, 0, 0.8, ring.size)
                if ring.sound:
                    yield Sound(ring.sound, self.at)
        if self.dwelt_on and beat.look in ("fire", "collision") and (figure := _figure(beat)):
            words = self._on(target, "words", "rise", "", 0.35, 0.65, 1.25)
            yield words._replace(y=words.y - 1.6 * self.scale, far=self.scale, text=figure)

    def _jump(self, unit: UnitView, *, leaving: bool) -> Iterator[Effect | Sound]:
        """A streak of light runs out ahead of the ship, or in from behind it."""
        far = 24 * self.scale
        ends: tuple[Placed, Placed] = (unit, moved(unit, 0, far)) if leaving else (moved(unit, 0, -far), unit)
        yield Sound("jump", self.at)
        yield self._between(*ends, "line", "glow", "", 0, 0.6, 0.3)
        yield self._between(*ends, "bolt", "fly", _colour(unit), 0, 0.3, 0.6)
        yield self._on(unit, "blast", "burst", "ion", 0 if leaving else 0.2, 0.6, 3.5)

    def _boarding(self, unit: UnitView, target: UnitView) -> Iterator[Effect | Sound]:
        for start in (0, 0.12, 0.24):
            yield self._between(unit, target, "bolt", "fly", _colour(unit), start, 0.4, 0.16)
            yield (flash := self._on(target, "blast", "burst", "fire", start + 0.4, 0.25, 1.1))
            yield Sound("hit", flash.at)

    def _fire(self, beat: Beat, unit: UnitView, target: UnitView) -> Iterator[Effect | Sound]:
        # Where there are too many to draw, those that hit are drawn.
        chosen = sorted(beat.events, key=lambda event: event.kind != "hit")[: 6 if self.dwelt_on else 1]
        for place, event in enumerate(event for event in beat.events if any(event is shot for shot in chosen)):
            yield from self._shot(event, unit, target, 0.4 * place / len(chosen), place)

    def _shot(
        self, event: Event, unit: UnitView, target: UnitView, start: float, place: int
    ) -> Iterator[Effect | Sound]:
        shot = event.fact
        assert isinstance(shot, Shot)
        flight = 0.25 if self.dwelt_on else 0.55
        style = f"{_colour(unit)} {shot.weapon}"
        bolt = self._between(unit, target, "bolt", "fly", style, start, flight, 0.32)
        yield Sound(shot.weapon, bolt.at)
        if not shot.success:
            wide = degrees(atan2(2 * self.scale, max(bolt.far, self.scale))) * (-1) ** place
            yield bolt._replace(angle=bolt.angle + wide, far=bolt.far + 4 * self.scale)
            return
        yield bolt._replace(far=max(0, bolt.far - 2 * self.scale))
        if _gets_through(event):
            impact = self._on(target, "blast", "burst", f"fire {shot.weapon}", start + flight, 0.35, 2)
        else:
            impact = self._on(target, "arc", "flare", "", start + flight, 0.35, 1.1)
        yield impact._replace(angle=target.heading + ARC_BEARING[shot.arc])
        yield Sound("shield" if impact.shape == "arc" else "hit", impact.at)

    def _explosion(self, unit: UnitView, size: float, sound: str = "explosion") -> Iterator[Effect | Sound]:
        yield Sound(sound, self.at)
        yield self._on(unit, "blast", "burst", "fire", 0, 0.7, size)
        yield self._on(unit, "wave", "burst", "fire", 0.1, 0.9, size * 2)
        for angle in range(20, 380, 60) if self.dwelt_on else ():
            debris = self._on(unit, "bolt", "fly", "fire", 0.05, 0.8, 0.1)
            yield debris._replace(angle=angle, far=self.scale * size * (1.3 + angle % 7 / 7))

    def _on(self, unit: Placed, shape: str, motion: str, style: str, start: float, lasts: float, size: float) -> Effect:
        """`start` and `lasts` are shares of the painter's time, and `size` is in the plot's scale."""
        at, ms = self.at + round(start * self.ms), round(lasts * self.ms)
        return Effect(shape, motion, style, unit.x, -unit.y, at, ms, size * self.scale)

    def _between(
        self, unit: Placed, other: Placed, shape: str, motion: str, style: str, start: float, lasts: float, size: float
    ) -> Effect:
        east, south = other.x - unit.x, unit.y - other.y
        effect = self._on(unit, shape, motion, style, start, lasts, size)
        return effect._replace(angle=degrees(atan2(south, east)), far=hypot(east, south))


def _colour(unit: UnitView) -> str:
    return f"side-{unit.side_number}"


def _gets_through(hit: Event) -> bool:
    """A hit whose result is not known is drawn as one that the shields took."""
    if isinstance(done := hit.result, Damage):
        return bool(done.disabled) or any(system_of(loss.part) != "shields" for loss in done.losses)
    return done.band not in ("no_damage", "shields_blown") if isinstance(done, CraftDamage) else done is not None


def _figure(beat: Beat) -> str:
    """The worst of it, in a word or two."""
    if not (hits := [event for event in beat.events if event.kind != "miss"]):
        return "miss"
    if isinstance(worst := max(hits, key=lambda hit: weight([hit])).result, CraftDamage):
        return str(CraftDamage(worst.band)).lower().rstrip(".")
    if not (damage := damage_done(hits)):
        return counted(len(hits), "hit")
    if not damage.losses:
        return "bridge hit" if damage.disabled else "no damage"
    loss = max(damage.losses, key=lambda loss: (system_of(loss.part) != "shields", loss.points))
    return str(loss._replace(left=None))
