"""What a rule may do while one action is played: change its copy of the battle, roll, and emit events."""

from collections import deque
from collections.abc import Iterable
from itertools import islice

from msgspec.structs import replace

from d6bridge.dice.pool import Pool
from d6bridge.dice.throw import Faces, Roll, seeded_faces, throw
from d6bridge.rules.actions import Advance, Throw
from d6bridge.rules.events import Event, Rolled
from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.pending import NO_NOTE, Request, RollNote, Task
from d6bridge.rules.point_offers import offer_points
from d6bridge.rules.pools.assists import Assists, assisted
from d6bridge.rules.pools.modifiers import note_use
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import RollKind, Station, System
from d6bridge.rules.units import Ship, Squadron, Unit

Answer = tuple[Request, Throw]  # with the roll that it was given for

_UNATTENDED = Advance()
_FACES_IN_A_DRAW = 8


class RollWanted(Exception):
    """Stops a task at a roll that belongs to someone at the table."""

    def __init__(self, request: Request) -> None:
        self.request = request


class StepContext:
    """`agenda` is the tasks that the step has still to do. `answered` are the answers that it has used."""

    last_answered: Roll | None = None
    keeps_record = True

    def __init__(
        self,
        battle: Battle,
        step: Advance = _UNATTENDED,
        answers: Iterable[Answer] = (),
        only: Iterable[str] | None = None,
        on_use: bool = False,
    ) -> None:
        """It plays in a copy of the battle: of `only` some ships, or of each `on_use`, or else of all."""
        if self.keeps_record:
            battle = battle.copy_on_use() if on_use else battle.copy(only)
        self.battle = battle
        self.step = step
        self.attended = bool(step.hands)
        self.events: list[Event] = []
        self.agenda: deque[Task | Volley] = deque()
        self.answered: list[Answer] = []
        self.stream: int | None = None
        self.faces_used = 0
        self._answers = iter(answers)
        self._rolls: tuple[Rolled, ...] = ()
        self._faces: Faces | None = None

    def roll(
        self,
        kind: RollKind,
        what: str,
        unit: Unit,
        station: Station,
        pool: Pool,
        needed: int | None = None,
        *,
        team: bool = False,
        note: RollNote = NO_NOTE,
    ) -> Roll:
        """Roll for a unit's station. The roll is filed with the next event."""
        battle = self.battle
        if self.attended and pool.dice > 0:
            ship = unit.carrier if isinstance(unit, Squadron) else unit.name
            request = Request(
                ship,
                station,
                what,
                pool,
                needed,
                note.detail,
                note.because,
                note.helps,
                adds_up=note.adds_up,
                kind=kind,
            )
            rolled = self.at_the_table(
                kind, request, unit, team or (self.step.real_dice and note.by_hand), note.backers
            )
        else:
            rolled = throw(pool, battle.settings.wild, self._faces or self._open_faces())
        battle.rolls += 1
        if battle.effects:
            note_use(battle, unit, kind, pool)
        if self.keeps_record:
            self._rolls += (Rolled(what, unit.side, rolled, needed, note.because, kind),)
        return rolled

    def at_the_table(
        self, kind: RollKind, request: Request, unit: Unit, by_hand: bool, backers: tuple[str, ...]
    ) -> Roll:
        """A roll that a player may throw, or spend points on."""
        wild, station = self.battle.settings.wild, request.station
        answer = self.ask(request) if by_hand and (request.ship, station) in self.step.hands else None
        if not (rolled := answer.read(request.pool, wild) if answer else None):
            rolled = throw(request.pool, wild, self._faces or self._open_faces())
            self.faces_used += len(rolled.faces)
        if answer:
            self.last_answered = rolled
        if not (self.step.offer_points and request.needed is not None and isinstance(unit, Ship)):
            return rolled
        return offer_points(
            self, kind, request.what, unit, station, rolled, request.needed, backers, adds_up=request.adds_up
        )

    def test(
        self, kind: RollKind, what: str, unit: Unit, station: Station, pool: Pool, needed: int, note: RollNote = NO_NOTE
    ) -> bool:
        return self.roll(kind, what, unit, station, pool, needed, note=note).reaches(needed)

    def roll_assisted(
        self,
        assists: Assists,
        what: str,
        station: Station,
        pool: Pool,
        needed: int | None,
        detail: str = "",
        systems: Iterable[System] = (),
        adds_up: bool = False,
    ) -> Roll:
        """A crew's roll, with the pips that fit it."""
        pool = assisted(pool, assists.take(systems=systems))
        note = RollNote(detail, backers=assists.backers, adds_up=adds_up) if self.attended else NO_NOTE
        return self.roll(assists.kind, what, assists.ship, station, pool, needed, note=note)

    def answer_last_roll(self, rolled: Rolled, reason: str, more: int) -> None:
        """File a roll that was bettered in answer to the last one, which therefore needed so much `more`."""
        *earlier, last = self._rolls
        raised = replace(last, needed=(last.needed or 0) + more, because=(*last.because, (reason, more)))
        self._rolls = (*earlier, raised if more else last, rolled)

    def random_below(self, count: int) -> int:
        faces = self._faces or self._open_faces()
        self.faces_used += _FACES_IN_A_DRAW
        drawn = sum((next(faces) - 1) * 6**place for place in range(_FACES_IN_A_DRAW))
        return int(drawn * count // 6**_FACES_IN_A_DRAW)

    def emit(
        self,
        fact: Fact,
        *about: Unit,
        station: Station | None = None,
        audience: tuple[str, ...] | None = None,
        result: Fact | None = None,
        result_for: tuple[str, ...] = (),
    ) -> None:
        """`about` is every unit that the fact names. What a hidden one does stays secret even after it appears."""
        if not self.keeps_record:
            return
        names: tuple[str, ...] = ()
        for unit in about:
            names += (unit.name,)
            if unit.hidden or unit.status == "absent":
                audience = (unit.side,) if audience is None or unit.side in audience else ()
        turn = self.battle.turn
        self.events.append(Event(turn, fact.kind, fact, names, audience, self._rolls, result, result_for, station))
        self._rolls = ()

    def emit_private(self, fact: Fact, station: Station | None, unit: Unit, *others: Unit) -> None:
        """For the unit's own side, and no other."""
        self.emit(fact, unit, *others, station=station, audience=(unit.side,))

    def do_next(self, *tasks: Task | Volley) -> None:
        """Put tasks at the head of the agenda."""
        self.agenda.extendleft(reversed(tasks))

    def skip_faces(self, count: int) -> None:
        """Go on in the program's dice as if so many had been thrown."""
        self.faces_used += count
        self._open_faces()

    def _open_faces(self) -> Faces:
        # Keyed by the rolls made so far: undoing a step and playing it again cannot fish for better dice.
        self.stream = self.battle.rolls if self.stream is None else self.stream
        self._faces = seeded_faces(f"{self.battle.seed}/{self.stream}")
        if self.faces_used:
            self._faces = islice(self._faces, self.faces_used, None)
        return self._faces

    def ask(self, request: Request) -> Throw:
        """A saved answer serves only the roll that it was given for."""
        for asked, answer in self._answers:
            if asked.is_same_roll(request):
                self.answered.append((request, answer))
                return answer
        raise RollWanted(request)


class Unrecorded(StepContext):
    """For a simulation, which wants only the outcome: it changes the battle that it is given, and tells nothing."""

    keeps_record = False
