"""The courses and targets that are worth a closer look, judged before any Command is spent."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from d6bridge.advice.captains.best.salvos import Salvo
from d6bridge.advice.captains.best.situation import NEXT_TURN, Foe, Situation
from d6bridge.advice.captains.book import strongest_arc
from d6bridge.advice.captains.helm import Course, course_to, safe_course
from d6bridge.advice.captains.steady import grade, steady, steady_chance
from d6bridge.advice.odds.outcome import hit_points
from d6bridge.dice.code import NO_DICE, Code
from d6bridge.rules.damage.blow import resistance
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.damage.model import Blow
from d6bridge.rules.damage.parts import measure_of
from d6bridge.rules.fire.evasion import piloting_pool
from d6bridge.rules.geometry import ARC_BEARING, Pose, bearing, distance, signed_angle, within
from d6bridge.rules.procedures.hazards import ASTEROID_DIFFICULTY, MINE_DAMAGE, collision_damage, hazards_on
from d6bridge.rules.setup.adventure import Terrain
from d6bridge.rules.space.paths import FREE_TURN, SPRINT, easy_course, end_of, is_stuck, maneuver_difficulty
from d6bridge.rules.space.terrain import bearing_round, in_sight
from d6bridge.rules.units import Ship

CLOSING = 0.04  # for each space unit beyond short range, so that no stand-off lasts for ever
HUNTING = 5  # times as much for a target that terrain hides, and all the way to it
PROGRESS = 3.0  # for each space unit nearer to a waypoint, which outweighs any usual gunfire
WORTH_A_ROLL = 0.15  # the least that a hard course must gain, with players aboard
TARGETS_WEIGHED = 2
TURNS = (0, 45, -45, 90, -90, 180)
WIDEST_APPROACH = 60  # degrees off the target
CLOSE_QUARTERS = 2  # moves; nearer than this, a turn on the spot brings other guns to bear than one under way
TURNS_REFINED = 2  # the best turns at cruising speed are also tried at a standstill and at a sprint

SWERVE = 0.15  # of the harm at stake, for each quarter turn, and less for the free one: a sawing helm wins little
ASTERN = 0.25  # of next turn's salvo, if it needs a hard turn first
_EASY_TO_BRING_ROUND = 45 + FREE_TURN + 1e-3


class Threat(Struct, eq=False, gc=False):
    """A salvo that we may take. One that lands before our slot is past the reach of this turn's power and shields."""

    foe: Foe
    salvo: Salvo
    weight: float
    this_turn: bool
    before_slot: bool


class CourseOption(Struct, eq=False):
    """A course and a target. `fallback` is the worth of what the ship does if the course's roll fails."""

    turn: float
    speed: float
    pose: Pose
    foe: Foe | None
    salvo: Salvo | None
    threats: list[Threat]
    worth: float
    difficulty: int = 0
    fallback: float = 0
    expected: float = 0
    side_shots: list[tuple[Foe, Salvo]] | None = None
    hazards: Sequence[Terrain] = ()

    @property
    def target(self) -> str | None:
        return self.foe.unit.name if self.foe else None

    @property
    def dealt(self) -> float:
        return self.foe.weight * self.salvo.nominal if self.foe and self.salvo else 0.0

    @property
    def hoped(self) -> float:
        return self.foe.weight * self.salvo.hoped if self.foe and self.salvo else 0.0

    @property
    def coming(self) -> list[tuple[Foe, Salvo]]:
        """What each foe that may fire on us would have, in the first of its slots that follows ours."""
        return [(threat.foe, threat.salvo) for threat in self.threats if not threat.this_turn]

    @property
    def taken(self) -> float:
        return sum([threat.weight * threat.salvo.nominal for threat in self.threats if threat.this_turn])


def hazard_harm(situation: Situation, hazards: Sequence[Terrain], run: float, duty: Code = NO_DICE) -> float:
    """The mean points that asteroids and mines would take."""
    ship, pool, harm = situation.ship, piloting_pool(situation.battle, situation.ship, "asteroids"), 0.0
    resist = resistance(situation.battle, blow := Blow(ship, "front", "impact", ship.sheet.scale))
    for circle in hazards:
        chance, damage = 1.0, MINE_DAMAGE
        if circle.kind == "asteroids":
            needed, damage = ASTEROID_DIFFICULTY[circle.density], collision_damage(ship, run)
            chance -= steady_chance(pool.dice + duty.dice, pool.pips + duty.pips, situation.wild, needed)
        harm += chance * steady(
            hit_points(damage.dice, damage.pips, resist.dice, resist.pips, situation.wild, measure_of(blow)).mean
        )
    return harm


def side_shots(situation: Situation, course: CourseOption) -> list[tuple[Foe, Salvo]]:
    """What could be fired at each foe other than the main target."""
    if course.side_shots is None:
        spared = situation.intent.spared
        others = (foe for foe in situation.foes if foe is not course.foe and foe.unit.name not in spared)
        course.side_shots = [(foe, foe.ours.salvo(course.pose, foe.now)) for foe in others]
    return course.side_shots


def course_options(
    situation: Situation, course: Course | None = None, *, every_target: bool = False
) -> list[CourseOption]:
    """Best first. With a `course`, only the targets vary."""
    search = _Search(situation)
    if every_target and situation.foes:
        search.targets = situation.foes
    ship, waypoint, foe = situation.ship, situation.intent.waypoint, search.targets[0]
    if course or is_stuck(ship) or not (foe or waypoint):
        return search.ranked([course or (0, 0)])
    space = min(speed_of(ship), speed_of(situation.real))
    courses: list[Course] = []
    if waypoint:
        turn, speed = course_to(situation.real, waypoint)
        courses = [
            (turn, min(speed, SPRINT * space)),
            (turn, min(speed, space)),
            easy_course(ship, turn, min(speed, space)),
        ]
        courses.append(safe_course(situation.battle, ship, courses[0]))
        if not (situation.thorough and foe):
            return search.ranked(courses)
    assert foe
    ahead = 180 if abs(ahead := round(bearing(ship, foe.now))) == 180 else ahead  # dead astern has no side
    widest = WIDEST_APPROACH if search.is_closing_on(foe) and not situation.thorough else 180
    courses += [(turn, space) for turn in (*TURNS, ahead) if abs(signed_angle(turn - ahead)) <= widest]
    if within(distance(ship, foe.now), CLOSE_QUARTERS * space):
        courses += [(turn, 0) for turn in (0, 90, -90)]
    if terrain := situation.battle.terrain:
        courses.append((round(bearing_round(terrain, ("planet", "mines"), ship, foe.now)), space))
    best_turns = list(dict.fromkeys(option.turn for option in search.ranked(courses)))[:TURNS_REFINED]
    speeds = (SPRINT * space,) if search.is_closing_on(foe) and not situation.thorough else (0, SPRINT * space)
    return search.ranked(courses + [(turn, speed) for turn in best_turns for speed in speeds])


def varied(options: list[CourseOption], count: int) -> Iterator[CourseOption]:
    """The best that differ in what they fire at, or with, or in what they expose."""
    seen: set[object] = set()
    for option in options:
        look = (option.target, option.salvo, *(threat.salvo for threat in option.threats))
        if look not in seen and len(seen) < count:
            seen.add(look)
            yield option


class _Search:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.ship = situation, situation.ship
        intent = situation.intent
        named = [foe for foe in situation.foes if foe.unit.name == intent.target]
        ships = [foe for foe in situation.foes if isinstance(foe.unit, Ship)]
        fair_game = [foe for foe in ships if foe.unit.name not in intent.spared]
        self.targets: Sequence[Foe | None] = named or (fair_game or ships or situation.foes)[:TARGETS_WEIGHED] or [None]
        self._strongest, self._short_range = strongest_arc(self.ship, 0)
        self._watching = [
            (foe, foe.theirs.salvo(foe.later, self.ship) if foe.fires_first else None)
            for foe in situation.foes
            if foe.attention
        ]
        self._judged: dict[Course, list[CourseOption]] = {}

    def is_closing_on(self, foe: Foe) -> bool:
        """Whether it has yet to reach short range, with guns that turning tail would not bring to bear."""
        return self._strongest != "back" and not within(distance(self.ship, foe.now), self._short_range)

    def ranked(self, courses: list[Course]) -> list[CourseOption]:
        options = [option for course in dict.fromkeys(courses) for option in self._judge(course)]
        # A course that needs no roll wins a tie, and so does a gentler one.
        return sorted(options, key=lambda o: (-grade(o.expected), o.difficulty, abs(o.turn) + o.speed))

    def _judge(self, course: Course) -> list[CourseOption]:
        if (options := self._judged.get(course)) is not None:
            return options
        ship, pool = self.ship, self.situation.steering
        options = self._judged[course] = self._if_made(course)
        if not is_stuck(ship) and (difficulty := maneuver_difficulty(ship, *course)):
            risk = 1 - steady_chance(pool.dice, pool.pips, self.situation.wild, difficulty)
            for option, fallback in zip(options, self._judge(easy_course(ship, *course)), strict=True):
                option.difficulty, option.fallback = difficulty, fallback.worth
                option.expected -= risk * (option.worth - fallback.worth)
                # Closing sooner gains little in any one turn, but spares the players a turn of waiting.
                is_charge = option.foe and abs(course[0]) <= FREE_TURN and self.is_closing_on(option.foe)
                option.expected -= WORTH_A_ROLL if self.situation.plain and not is_charge else 0
        return options

    def _if_made(self, course: Course) -> list[CourseOption]:
        ship, waypoint = self.ship, self.situation.intent.waypoint
        pose = end_of(self.situation.battle, ship, *course)
        threats = []
        safety = -PROGRESS * distance(pose, waypoint) if waypoint else 0.0
        terrain = self.situation.battle.terrain
        hazards = hazards_on(terrain, ship, pose) if terrain else ()
        safety -= hazard_harm(self.situation, hazards, distance(ship, pose)) if hazards else 0
        for foe, before_we_move in self._watching:
            after = foe.theirs.salvo(foe.later, pose)
            now = before_we_move or after
            threats.append(Threat(foe, now, foe.attention, True, foe.fires_first))
            threats.append(Threat(foe, after, foe.attention * NEXT_TURN, False, False))
            safety -= foe.attention * (now.nominal + NEXT_TURN * after.nominal)
        options = []
        for target in self.targets:
            salvo, worth = None, safety
            if target:
                salvo = target.ours.salvo(pose, target.now)
                next_turn = target.ours.salvo(pose, target.later, self._strongest).hoped
                if abs(signed_angle(bearing(pose, target.later) - ARC_BEARING[self._strongest])) > _EASY_TO_BRING_ROUND:
                    next_turn *= ASTERN
                too_far = max(0, distance(pose, target.later) - self._short_range)
                if terrain and not in_sight(terrain, pose, target.later):
                    too_far = HUNTING * distance(pose, target.later)
                worth += target.weight * (salvo.hoped + NEXT_TURN * next_turn - CLOSING * too_far)
                at_stake = target.weight * next_turn + sum([threat.weight * threat.salvo.nominal for threat in threats])
                worth -= (
                    SWERVE * at_stake * (max(0, abs(course[0]) - FREE_TURN) + abs(course[0]) / 3) / 90 * (not waypoint)
                )
            options.append(CourseOption(*course, pose, target, salvo, threats, worth, expected=worth, hazards=hazards))
        return options
