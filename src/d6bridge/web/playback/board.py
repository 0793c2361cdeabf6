"""The units as a playback has left them so far, and where the camera looks."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from d6bridge.formats.story import damage_done, weight
from d6bridge.rules.damage.part_names import SHIELD
from d6bridge.rules.events import Event
from d6bridge.rules.facts.fire import CraftDamage
from d6bridge.table.views.field import UnitView
from d6bridge.table.views.turns import TurnView
from d6bridge.web.playback.beats import Beat
from d6bridge.web.plot.camera import Frame, Lens, close_on, framed, sizes, that_matter
from d6bridge.web.plot.labels import Box
from d6bridge.web.plot.layout import Plot, is_present, laid_out
from d6bridge.web.plot.marks import Mark, parted

_MOST_NAMED = 40


class Board:
    """A unit that is not in `now` has yet to appear. `wide` is the frame that holds the whole turn's action."""

    def __init__(self, view: TurnView, ours: Collection[str]) -> None:
        self.zones, self.wings, self.ours = view.zones, view.wings, ours
        self.now = {unit.name: unit for unit in view.before if is_present(unit)}
        self.final = {unit.name: unit for unit in view.after}
        self.first = {
            name: replace(unit, status="fighting", docked=False) for name, unit in self.final.items()
        } | self.now
        before, after = ([unit for unit in units if is_present(unit)] for units in (view.before, view.after))
        shown = {unit.name: unit for unit in (*before, *after)}.values()
        lens = Lens.for_crowd(shown)
        focus = ours or [unit.name for unit in before if unit.ours and unit.status == "fighting"][:1]
        self.wide = framed([*that_matter(before, focus, ()), *that_matter(after, focus, ())], lens)
        self._sizes = sizes(self.first.values(), self.wide, lens)
        self._places: dict[str, Mark] = {}
        self._place()

    def knows(self, beat: Beat) -> bool:
        return all(name in self.first for event in beat.events for name in event.about)

    def mark(self, name: str) -> Mark:
        unit = self.now.get(name) or self.first[name]
        if placed := self._places.get(name):
            return placed if placed.unit is unit else placed._replace(unit=unit)
        return Mark(unit, unit.x, -unit.y, self._sizes[name])

    @property
    def marks(self) -> dict[str, Mark]:
        """Of those that are to be seen."""
        return {name: self.mark(name) for name, unit in self.now.items() if is_present(unit)}

    def plot(self, frame: Frame, cast: Collection[str] = (), taken: Iterable[Box] = ()) -> Plot:
        """A close-up names only its `cast`, and a great fleet only our own ships."""
        shown = [
            mark for mark in self.marks.values() if frame.box.overlaps(Box.around(*mark.place, mark.size, mark.size))
        ]
        wanted = cast if frame != self.wide else self.ours if len(shown) > _MOST_NAMED else self.now
        others = [mark.box for mark in shown if mark.unit.name not in wanted and len(shown) <= _MOST_NAMED]
        return laid_out(frame, [mark for mark in shown if mark.unit.name in wanted], self.zones, [*taken, *others])

    def close_up(self, marks: Collection[Mark]) -> Frame:
        return close_on([mark.box for mark in marks], self.wide)

    def play(self, beats: list[Beat]) -> None:
        was = dict(self.now)
        for beat in beats:
            for name in beat.cast:
                self.now.setdefault(name, self.first[name])
            self.now[beat.unit] = replace(self.now[beat.unit], **beat.change)
            if beat.look in ("fire", "collision"):
                self._hurt(beat.target or beat.unit, beat.events)
            if beat.end and beat.target:
                self.now[beat.target] = replace(self.now[beat.target], status="destroyed")
                self._bring_wing(self.now[beat.target])
            if beat.look == "reveal" or "status" in beat.change:
                self._bring_wing(self.now[beat.unit])
        if len(was) != len(self.now) or any(beat.change for beat in beats):
            self._place()

    def settle(self) -> None:
        """Whatever no fact accounted for, such as a ship that the gamemaster moved, ends as it really is."""
        self.now = {name: unit for name, unit in self.final.items() if name in self.now or is_present(unit)}
        self._place()

    def _place(self) -> None:
        """One that has gone stays where it was last drawn."""
        present = (Mark(u, u.x, -u.y, self._sizes[name]) for name, u in self.now.items() if is_present(u))
        self._places |= {mark.unit.name: mark for mark in parted(sorted(present, key=lambda mark: -mark.size))}

    def _hurt(self, name: str, hits: list[Event]) -> None:
        """As far as the viewer was told. A band does not say where it leaves a hull, so that is as the turn ended."""
        unit, final = self.now[name], self.final.get(name, self.now[name])
        if weight([hit for hit in hits if isinstance(hit.result, CraftDamage)]) >= 2:
            unit = replace(unit, hull=final.hull)
        for part, points, left in damage.losses if (damage := damage_done(hits)) else ():
            if part in ("hull", "fighters") and left is not None:
                unit = replace(unit, **{part: left})
            arcs = [arc for arc in unit.shields if SHIELD[arc] == part]
            lowered = {
                arc: replace(unit.shields[arc], points=max(0, unit.shields[arc].points - points)) for arc in arcs
            }
            unit = replace(unit, shields=unit.shields | lowered)
        self.now[name] = unit

    def _bring_wing(self, ship: UnitView) -> None:
        """Squadrons come and go with their ship, and no fact of their own says so."""
        for name in filter(self.final.__contains__, self.wings.get(ship.name, ())):
            if ship.status == "fighting" and not self.final[name].docked:
                self.now.setdefault(name, replace(self.first[name], x=ship.x, y=ship.y))
            elif name in self.now:
                self.now[name] = replace(self.now[name], status=self.final[name].status)
