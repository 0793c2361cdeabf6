"""A turn as frames for the script to animate, made only from what the viewer may know.

The few beats of most interest get a frame each, with their dice. Those between play together, first the moves and
then the rest, so that a fleet's turn takes no longer than a duel's.
"""

from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.rules.geometry import signed_angle
from d6bridge.table.views.field import UnitView
from d6bridge.table.views.turns import TurnView
from d6bridge.web.playback.beats import Beat, beats
from d6bridge.web.playback.effects import Effect, Painter, Sound
from d6bridge.web.plot.camera import Lens, framed, sizes
from d6bridge.web.plot.labels import Box
from d6bridge.web.plot.layout import Plot, is_present, laid_out
from d6bridge.web.plot.marks import Mark
from d6bridge.web.render import element_id, render

LONGEST_MS = 15_000
MOST_DWELT_ON = 5
MOST_AT_ONCE = 10  # beats that are drawn in one frame, apart from moves

_DWELLING_MS, _MOVING_MS, _PASSING_MS, _ENDING_MS = 2400, 900, 900, 500
_FADING_MS = 250
_MOST_NAMED = 40


class Move(Struct):
    """Web Animations keyframes, for the elements that a selector finds."""

    select: str
    keyframes: dict[str, list[str] | list[int]]
    ms: int


class Frame(Struct):
    """`effects`, `caption` and `labels` are markup. The labels, if any, replace the plot's once the moves are over."""

    ms: int
    moves: list[Move]
    effects: str
    sounds: list[dict[str, object]]
    caption: str
    labels: str


class Playback(Struct):
    stage: str
    frames: list[Frame]


class _Piece(NamedTuple):
    first: Mark
    last: Mark | None
    shown: bool


class _Scene(NamedTuple):
    """The beats of one frame."""

    beats: list[Beat]
    ms: int
    dwelt_on: bool = False


def playback(view: TurnView, ours: Collection[str]) -> Playback:
    board = _Board(view, ours)
    stage = render("playback/stage", turn=view.turn, plot=board.plot(), pieces=board.pieces())
    known = (beat for beat in beats(view.events, ours) if board.knows(beat))
    scenes = [*_cut(list(known)), board.ending()]
    pace = min(1, LONGEST_MS / sum(scene.ms for scene in scenes))
    return Playback(stage, [board.play(scene._replace(ms=int(scene.ms * pace))) for scene in scenes])


def _cut(beats: list[Beat]) -> Iterator[_Scene]:
    ranked = sorted(range(len(beats)), key=lambda place: -beats[place].interest)
    chosen = {place for place in ranked[:MOST_DWELT_ON] if beats[place].interest}
    for dwelt_on, places in groupby(range(len(beats)), key=chosen.__contains__):
        run = [beats[place] for place in places]
        if dwelt_on:
            yield from (_Scene([beat], _DWELLING_MS, True) for beat in run)
            continue
        if moves := [beat for beat in run if beat.look == "move"]:
            yield _Scene(moves, _MOVING_MS)
        if rest := [beat for beat in run if beat.look != "move"]:
            yield _Scene(rest, _PASSING_MS)


class _Board:
    """The units as the playback has left them so far. One that is not in `now` has yet to appear."""

    def __init__(self, view: TurnView, ours: Collection[str]) -> None:
        self.zones, self.wings, self.ours = view.zones, view.wings, ours
        self.now = {unit.name: unit for unit in view.before if is_present(unit)}
        self.final = {unit.name: unit for unit in view.after}
        self.first = {
            name: replace(unit, status="fighting", docked=False) for name, unit in self.final.items()
        } | self.now
        places = [unit for unit in (*view.before, *view.after) if is_present(unit)]
        lens = Lens.for_crowd({unit.name: unit for unit in places}.values())
        self.frame = framed(places, lens)
        self.sizes = sizes(self.first.values(), self.frame, lens)
        self.covered: set[str] = set()

    def knows(self, beat: Beat) -> bool:
        return all(name in self.first for event in beat.events for name in event.about)

    def pieces(self) -> list[_Piece]:
        changed = {name: unit for name, unit in self.final.items() if self._look(unit) == "last"}
        return [
            _Piece(self._mark(unit), self._mark(changed[name]) if name in changed else None, name in self.now)
            for name, unit in self.first.items()
        ]

    def plot(self) -> Plot:
        shown = [unit for unit in self.now.values() if is_present(unit)]
        named = shown if len(shown) <= _MOST_NAMED else [unit for unit in shown if unit.name in self.ours]
        return laid_out(self.frame, [self._mark(unit) for unit in named], self.zones)

    def ending(self) -> _Scene:
        """Whatever no fact accounted for, such as a ship that the gamemaster moved, ends where it really is."""
        fields = ("x", "y", "heading", "status", "docked")
        settled = [
            Beat("settle", name, None, [], 0, {field: getattr(unit, field) for field in fields})
            for name, unit in self.final.items()
            if name in self.now or is_present(unit)
        ]
        return _Scene(settled, _ENDING_MS)

    def play(self, scene: _Scene) -> Frame:
        before = dict(self.now)
        for beat in scene.beats:
            for name in filter(None, (beat.unit, beat.target)):
                self.now.setdefault(name, self.first[name])
            self.now[beat.unit] = replace(self.now[beat.unit], **beat.change)
            if beat.look == "reveal" or ("status" in beat.change and beat.events):
                self._bring_wing(self.now[beat.unit])
        ms = min(scene.ms, _MOVING_MS) if scene.dwelt_on else scene.ms

        moves = [move for name, unit in self.now.items() for move in self._moves(before.get(name), unit, ms)]
        drawn = list(self._effects(scene))
        effects = [item for item in drawn if isinstance(item, Effect)]
        return Frame(
            ms=scene.ms,
            moves=[*self._making_way(effects), *moves],
            effects=render("playback/effects", effects=effects),
            sounds=[item._asdict() for item in drawn if isinstance(item, Sound)],
            caption=self._caption(scene.beats[0]) if scene.dwelt_on else "",
            labels=render("playback/labels", plot=self.plot()) if moves else "",
        )

    def _making_way(self, effects: list[Effect]) -> list[Move]:
        """A name that a figure would be printed over fades, and comes back with the next frame."""
        figures = [effect.lettered for effect in effects if effect.text]
        was, self.covered = self.covered, self._names_under(figures) if figures else set()
        return [
            Move(name, {"opacity": [0, 1] if name in was else [1, 0]}, _FADING_MS)
            for name in sorted(was ^ self.covered)
        ]

    def _names_under(self, figures: list[Box]) -> set[str]:
        """As selectors."""
        plot = self.plot()
        return {
            f'.{screen} [data-label="{element_id(label.wish.unit)}"]'
            for screen, labels in (("wide", plot.labels), ("narrow", plot.phone_labels))
            for label in labels
            if label.wish.unit and any(map(label.box.overlaps, figures))
        }

    def _bring_wing(self, ship: UnitView) -> None:
        """Squadrons come and go with their ship, and no fact of their own says so."""
        for name in filter(self.final.__contains__, self.wings.get(ship.name, ())):
            if ship.status == "fighting" and not self.final[name].docked:
                self.now.setdefault(name, replace(self.first[name], x=ship.x, y=ship.y))
            elif name in self.now:
                self.now[name] = replace(self.now[name], status=self.final[name].status)

    def _effects(self, scene: _Scene) -> Iterator[Effect | Sound]:
        worth_most = sorted(range(len(scene.beats)), key=lambda place: -scene.beats[place].interest)[:MOST_AT_ONCE]
        lasts = scene.ms if len(worth_most) == 1 else scene.ms * 2 // 3
        for order, place in enumerate(sorted(worth_most)):
            at = (scene.ms - lasts) * order // len(worth_most)
            yield from Painter(self.first | self.now, self.frame.scale, at, lasts, scene.dwelt_on).paint(
                scene.beats[place]
            )

    def _caption(self, beat: Beat) -> str:
        side = self.first[beat.unit].side_number
        return render("playback/caption", side=side, line=beat.line, rolls=beat.deciding_rolls)

    def _moves(self, was: UnitView | None, unit: UnitView, ms: int) -> Iterator[Move]:
        id = element_id(unit.name)
        start = was or unit
        if not was or (was.x, was.y, was.heading) != (unit.x, unit.y, unit.heading):
            heading = start.heading + signed_angle(unit.heading - start.heading)  # the short way round
            places = [_placed(start.x, start.y, start.heading), _placed(unit.x, unit.y, heading)]
            yield Move(f"#piece-{id}", {"transform": places}, ms)
            yield Move(f'[data-label="{id}"]', {"opacity": [1, 0]}, ms // 3)  # or it might cross another
        if (old := was and self._look(was)) != (new := self._look(unit)):
            for look, opacity in ((old, [1, 0]), (new, [0, 1])):
                if look:
                    yield Move(f"#piece-{id} > .{look}", {"opacity": opacity}, ms)

    def _look(self, unit: UnitView) -> str | None:
        """Which of its piece's markers shows a unit, if either does."""
        return None if not is_present(unit) else "first" if unit.status == self.first[unit.name].status else "last"

    def _mark(self, unit: UnitView) -> Mark:
        return Mark(unit, unit.x, -unit.y, self.sizes[unit.name])


def _placed(x: float, y: float, heading: float) -> str:
    return f"translate({x:.2f}px, {-y:.2f}px) rotate({heading:.1f}deg)"
