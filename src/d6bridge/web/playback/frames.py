"""A turn as frames for the script to animate, made only from what the viewer may know.

The few beats of most interest get a frame each, in close-up and with their dice. Those between play together, first
the moves and then the rest, so that a fleet's turn takes no longer than a duel's. The last frame is the headline.
"""

from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from d6bridge.formats.headlines import headline, player_of
from d6bridge.rules.geometry import signed_angle
from d6bridge.table.views.turns import TurnView
from d6bridge.web.playback.beats import Beat, beats
from d6bridge.web.playback.board import Board
from d6bridge.web.playback.effects import effects
from d6bridge.web.playback.strokes import Brush, Sound, Stroke
from d6bridge.web.plot.camera import Frame as View
from d6bridge.web.plot.marks import Mark
from d6bridge.web.render import element_id, render

LONGEST_MS = 15_000
MOST_DWELT_ON = 5
MOST_AT_ONCE = 10  # beats that are drawn in one frame, apart from moves

_DWELLING_MS, _MOVING_MS, _PASSING_MS, _HEADLINE_MS = 2400, 700, 600, 2200
_PANNING_MS = 500
_A_PLAYERS_BEST = 25  # of interest, so that it outranks the rest of the fire


class Move(Struct):
    """Web Animations keyframes, for the elements that a selector finds."""

    select: str
    keyframes: dict[str, list[str] | list[int]]
    ms: int


class Redraw(Struct):
    """New markup for the element that a selector finds, `at` so many milliseconds into the frame."""

    select: str
    markup: str
    at: int


class Frame(Struct):
    """`effects` and `caption` are markup."""

    ms: int
    moves: list[Move]
    redraws: list[Redraw]
    effects: str
    sounds: list[dict[str, object]]
    caption: str


class Playback(Struct):
    stage: str
    frames: list[Frame]


class _Scene(NamedTuple):
    """The beats of one frame."""

    beats: list[Beat]
    ms: int
    dwelt_on: bool = False


def playback(view: TurnView, ours: Collection[str]) -> Playback:
    film = _Film(view, ours)
    stage = film.stage()
    known = [beat for beat in beats(view.events, ours) if film.board.knows(beat)]
    for most in (MOST_DWELT_ON, MOST_DWELT_ON - 1):  # one fewer, if they would be too brief to read
        scenes = list(_cut(known, view, most))
        if (pace := min(1, (LONGEST_MS - _HEADLINE_MS) / max(1, sum(scene.ms for scene in scenes)))) > 0.8:
            break
    return Playback(stage, [*(film.shoot(scene._replace(ms=int(scene.ms * pace))) for scene in scenes), film.finish()])


def _cut(beats: list[Beat], view: TurnView, most: int) -> Iterator[_Scene]:
    interest = [beat.interest for beat in beats]
    rising = sorted(range(len(beats)), key=interest.__getitem__)
    for player, place in {player_of(beats[place].events[0], view.players): place for place in rising}.items():
        interest[place] += _A_PLAYERS_BEST * bool(player and interest[place])
    chosen = {place for place in sorted(rising, key=lambda place: -interest[place])[:most] if interest[place]}
    for dwelt_on, places in groupby(range(len(beats)), key=chosen.__contains__):
        run = [beats[place] for place in places]
        if dwelt_on:
            yield from (_Scene([beat], _DWELLING_MS, True) for beat in run)
            continue
        if moves := [beat for beat in run if beat.look == "move"]:
            yield _Scene(moves, _MOVING_MS)
        if rest := [beat for beat in run if beat.look != "move"]:
            yield _Scene(rest, _PASSING_MS)


class _Film:
    """Plays scenes on the board, and makes a frame of what each changed."""

    def __init__(self, view: TurnView, ours: Collection[str]) -> None:
        self.view, self.ours, self.board = view, ours, Board(view, ours)
        self.camera = self.board.wide
        self.shown = self.board.marks
        self.drawn = {name: self.board.mark(name) for name in self.board.first}
        self.plot = self.board.plot(self.camera)

    def stage(self) -> str:
        marks = sorted(self.drawn.values(), key=lambda mark: -mark.size)
        return render(
            "playback/stage",
            turn=self.view.turn,
            plot=self.plot,
            marks=marks,
            shown=self.shown,
            backdrop=self.view.backdrop,
        )

    def shoot(self, scene: _Scene) -> Frame:
        board, cast = self.board, {name for beat in scene.beats for name in beat.cast}
        starts = [self.shown[name] for name in cast if name in self.shown]
        board.play(scene.beats)
        marks = {name: board.mark(name) for name in cast}
        if scene.dwelt_on:
            camera = board.close_up([*starts, *marks.values()])
        else:  # it pulls back only if it must
            camera = self.camera if all(self.camera.shows(*mark.place) for mark in marks.values()) else board.wide
        panning = min(_PANNING_MS, scene.ms // 2) * (camera != self.camera)
        moves, self.camera = self._pan(camera, panning), camera

        drawn = list(self._effects(scene, marks, panning * 2 // 3 if scene.dwelt_on else 0))
        strokes = [each for each in drawn if isinstance(each, Stroke)]
        told = (beat for beat in scene.beats if scene.dwelt_on or player_of(beat.events[0], self.view.players))
        caption = "".join(reversed([self._caption(beat, scene.dwelt_on) for beat in told]))
        frame = self._frame(scene.ms, moves, strokes, caption, cast)
        frame.sounds = [each._asdict() for each in drawn if isinstance(each, Sound)]
        return frame

    def finish(self) -> Frame:
        view = self.view
        self.board.settle()
        moves, self.camera = self._pan(self.board.wide, _PANNING_MS), self.board.wide
        frame = self._frame(_HEADLINE_MS, moves, [], "")
        minor = [unit.name for unit in view.after if unit.kind == "squadron"]
        events = [event for event in view.events if event.turn == view.turn]  # as in the recap
        words = render("playback/headline", line=headline(events, self.ours, view.players, minor))
        frame.redraws.append(Redraw(".headline", words, 0))
        return frame

    def _frame(
        self, ms: int, moves: list[Move], strokes: list[Stroke], caption: str, cast: Collection[str] = ()
    ) -> Frame:
        """Ships move to where the board has them, take on their damage, and then have their names again."""
        was, self.shown = self.shown, self.board.marks
        # Names would be laid out afresh at every step of a pan.
        redraws = [Redraw(".names", "", 0)] if self.camera != self.plot.frame else []
        for name in dict.fromkeys((*was, *self.shown)):
            drawn, mark = self.drawn[name], self.board.mark(name)
            if mark == drawn and (name in was) == (name in self.shown):
                continue
            piece = f"#piece-{element_id(name)}"
            moves += _moved(piece, drawn, mark, min(ms, _MOVING_MS))
            if (name in was) != (name in self.shown):
                fade = [int(name in was), int(name in self.shown)]
                moves.append(Move(f"{piece} > g", {"opacity": fade}, min(ms, _MOVING_MS)))
            if name in self.shown and mark.looks != drawn.looks:
                redraws.append(Redraw(f"{piece} > g", render("playback/marker", mark=mark), ms // 2))
            self.drawn[name] = mark
        plot = self.board.plot(self.camera, cast, (stroke.lettered for stroke in strokes if stroke.text))
        if moves or plot.labels != self.plot.labels or plot.phone_labels != self.plot.phone_labels:
            # They come back as the ships settle, so that they are not laid out together with the next frame.
            settled = max((move.ms for move in moves), default=0) * 9 // 10
            redraws.append(Redraw(".names", render("playback/labels", plot=plot), settled))
        self.plot = plot
        return Frame(ms, moves, redraws, render("playback/effects", strokes=strokes), [], caption)

    def _pan(self, camera: View, ms: int) -> list[Move]:
        if camera == self.camera:
            return []
        return [Move(".world", {"transform": [_through(each, self.board.wide) for each in (self.camera, camera)]}, ms)]

    def _effects(self, scene: _Scene, marks: dict[str, Mark], wait: int) -> Iterator[Stroke | Sound]:
        worth_most = sorted(range(len(scene.beats)), key=lambda place: -scene.beats[place].interest)[:MOST_AT_ONCE]
        ms = scene.ms - wait
        lasts = ms if len(worth_most) == 1 else ms * 2 // 3
        for order, place in enumerate(sorted(worth_most)):
            beat = scene.beats[place]
            brush = Brush(self.camera.scale, wait + (ms - lasts) * order // len(worth_most), lasts)
            yield from effects(brush, beat, marks, self.view.batteries.get(beat.unit, {}), in_full=scene.dwelt_on)

    def _caption(self, beat: Beat, in_full: bool) -> str:
        event = beat.events[0]
        return render(
            "playback/caption",
            side=self.board.first[beat.unit].side_number,
            who=self.view.sitters.get((beat.unit, event.station)),
            line=beat.line,
            rolls=beat.deciding_rolls if in_full else None,
        )


def _moved(piece: str, was: Mark, mark: Mark, ms: int) -> Iterator[Move]:
    start = was.unit.heading
    end = start + signed_angle(mark.unit.heading - start)  # the short way round
    if (was.place, start) != (mark.place, end):
        places = [f"{_shift(*was.place)} rotate({start:.1f}deg)", f"{_shift(*mark.place)} rotate({end:.1f}deg)"]
        yield Move(piece, {"transform": places}, ms)
        if mark.is_framed:
            yield Move(f"{piece} .upright", {"transform": [f"rotate({-each:.1f}deg)" for each in (start, end)]}, ms)
        yield Move(f'[data-label="{element_id(mark.unit.name)}"]', {"opacity": [1, 0]}, ms // 3)


def _through(camera: View, wide: View) -> str:
    """The transform that brings what a camera sees to fill the wide frame."""
    x, y = camera.box.centre
    return f"{_shift(*wide.box.centre)} scale({wide.height / camera.height:.4f}) {_shift(-x, -y)}"


def _shift(x: float, y: float) -> str:
    return f"translate({x:.2f}px, {y:.2f}px)"
