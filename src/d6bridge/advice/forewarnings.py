"""What a gamemaster should know before the evening: that a scene will be over at once, or cannot be won.

Nothing here restates a rule. The scene is played a few times to find the trouble, and again to try each remedy.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from d6bridge.advice import what_if
from d6bridge.advice.autoplay import fight
from d6bridge.advice.what_if import Change
from d6bridge.rules.departments.hyperspace import jump_obstacle
from d6bridge.rules.deployment import deploy, start
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.geometry import Pose, distance
from d6bridge.rules.setup.adventure import OWN_SHIP_GOALS, Objective
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.state import Battle, Progress
from d6bridge.rules.units import Ship, Unit

TRIALS = 20
SHORT = 2  # turns
AN_EVENING = 15  # turns, unless an objective gives longer
LONGEST = 40
_ENOUGH_WINS = 2
_MOST_WORK = 10_000  # turns of one unit, which is a few seconds

_FATES = {
    "destroyed": "is destroyed",
    "jumped": "jumps away",
    "withdrawn": "gets away",
    "surrendered": "surrenders",
    "captured": "is captured",
}


class Forewarning(NamedTuple):
    """The `remedy` has been tried, and works. Without one, there is `advice`."""

    trouble: str
    cause: str
    remedy: Change | None
    advice: str


class _Diagnosis(NamedTuple):
    cause: str
    advice: str
    remedies: Iterable[Change | None] = ()


class _Enough(Exception):
    pass


class _Trials:
    """Plays a scene with regular captains, for only as long as a question is open."""

    def __init__(self, side: str, is_wanted: Callable[[], bool]) -> None:
        self._side, self._is_wanted, self._work = side, is_wanted, 0

    def short(self, scenario: Scenario) -> list[Battle]:
        """The battles that are over within two turns, if at least half are."""
        return self._mostly(scenario, SHORT, lambda battle: battle.phase == "over", TRIALS // 2)

    def lost(self, scenario: Scenario, wins: int = _ENOUGH_WINS) -> list[Battle]:
        """The battles that the players do not win, if they win fewer than so many."""
        last = max([AN_EVENING, *(objective.turn or 0 for objective in scenario.objective)])
        return self._mostly(scenario, last, lambda battle: battle.winner != self._side, wins - 1)

    def _mostly(self, scenario: Scenario, turns: int, counts: Callable[[Battle], bool], but: int) -> list[Battle]:
        """The battles that count, if all `but` so many do. Five in a row that do not are enough to stop."""
        found: list[Battle] = []
        for seed in range(TRIALS):
            if counts(battle := self._played(scenario, seed, turns)):
                found.append(battle)
            elif seed + 1 - len(found) > but or (seed >= 4 and not found):
                return []
        return found

    def _played(self, scenario: Scenario, seed: int, turns: int) -> Battle:
        battle = start(scenario, seed)
        for step in fight(battle, dict.fromkeys(battle.sides, "regular")):
            if step.battle.turn != battle.turn or step.battle.phase == "over":
                self._work += len(battle.ships) + len(battle.squadrons)
                if self._work > _MOST_WORK or not self._is_wanted():
                    raise _Enough
            if (battle := step.battle).turn > turns:
                break
        return battle


def forewarning(scenario: Scenario, is_wanted: Callable[[], bool] = lambda: True) -> Forewarning | None:
    """For a complete scenario. It gives up once the answer is no longer wanted, or would take too long."""
    if len(scenario.sides) < 2:
        return None
    opening, side, warning = deploy(scenario), scenario.player_sides[0], None
    trials = _Trials(side, is_wanted)
    aims = [each.objective for each in opening.objectives if each.objective.side == side]
    deadlines = [objective.turn for objective in scenario.objective if objective.turn]
    try:
        if min(deadlines, default=LONGEST) > SHORT and (battles := trials.short(scenario)):
            trouble = f"This scene is likely to be over in two turns: {len(battles)} of {TRIALS} trial battles were."
            cause, advice, remedies = _why_short(scenario, opening, side, battles)
            still: Callable[[Scenario], list[Battle]] = trials.short
        elif aims and max(deadlines, default=0) <= LONGEST and (battles := trials.lost(scenario)):
            aim, cause, advice, remedies = _why_lost(scenario, opening, side, battles)
            tally = f"they won {'none' if len(battles) == TRIALS else 'only one'} of {TRIALS} trial battles"
            trouble = f"As the ships are, the players are unlikely to {aim or 'win'}: {tally}."
            still = partial(trials.lost, wins=TRIALS // 4)
        else:
            return None
        warning = Forewarning(trouble, cause, None, advice)
        for remedy in filter(None, remedies):
            if not (still(changed := remedy.apply(scenario)) or trials.short(changed)):
                return warning._replace(remedy=remedy)
    except _Enough:
        pass
    return warning


def _why_short(scenario: Scenario, opening: Battle, side: str, battles: list[Battle]) -> _Diagnosis:
    winner = Counter(battle.winner for battle in battles).most_common(1)[0][0]
    decisive = {name for progress in opening.objectives for name in progress.ships}
    fates = Counter((name, battle.unit(name).status) for battle in battles for name in {*decisive, *opening.ships})
    usual = ((*each, count) for each, count in fates.items() if count > len(battles) / 3)
    gone = sorted((name not in decisive, -count, name, fate) for name, fate, count in usual if fate in _FATES)
    if not gone:
        return _Diagnosis(
            "An objective is met almost from where the ships start.",
            "Start the sides further apart, or move the goal.",
            _steps(scenario, side, (what_if.farther_enemies, 3, 6, 12)),
        )
    *_, name, fate = gone[0]
    if fate in ("jumped", "withdrawn"):
        return _escaping(scenario, opening.unit(name), side, fate, "within two turns")
    unit = opening.unit(name)
    harder = 1 if winner != side else -1
    return _Diagnosis(
        f"{name} {_FATES[fate]}{_under_the_guns(opening, unit)}.",
        f"Start {name} out of range, or give it a better match.",
        _steps(
            scenario,
            side,
            (what_if.farther_enemies, 4, 8, 15),
            (what_if.fewer_enemies, harder, 2 * harder),
            (what_if.greener_enemies, 3 * harder, 6 * harder),
        ),
    )


def _why_lost(
    scenario: Scenario, opening: Battle, side: str, battles: list[Battle]
) -> tuple[Objective | None, str, str, Iterable[Change | None]]:
    """The objective that is most often in the way, with its diagnosis."""
    stumbles = Counter(
        (progress.objective, name, battle.unit(name).status)
        for battle in battles
        for progress in _unmet(battle, side)
        for name in _to_blame(battle, progress)
    )
    weaker = ((what_if.greener_enemies, 3, 6), (what_if.fewer_enemies, 1, 2), (what_if.more_escorts, 1, 3))
    outgunned = "Weaken the enemy, or give the players help.", _steps(scenario, side, *weaker)
    if not stumbles:
        return None, "The enemy meets its own objectives first.", *outgunned
    (aim, name, fate), _ = stumbles.most_common(1)[0]
    unit, ours = opening.unit(name), [ship for ship in opening.ships.values() if ship.side == side]
    when = f"on about turn {sorted(battle.turn for battle in battles)[len(battles) // 2]}"
    if lack := _lack(opening, aim, unit, ours):
        return aim, *lack
    if fate in ("jumped", "withdrawn") and aim.goal not in OWN_SHIP_GOALS:
        return aim, *_escaping(scenario, unit, side, fate, when)
    if fate == "destroyed" and aim.goal not in OWN_SHIP_GOALS:
        advice = "Give the players ion guns or tractor beams, or make it wary."
        return aim, f"{name} is destroyed before it can be stopped.", advice, ()
    if fate in _FATES:
        cause = f"{name} {_FATES[fate]} {when}{_under_the_guns(opening, unit)}."
        return aim, cause, outgunned[0], _steps(scenario, side, (what_if.farther_enemies, 6, 15), *weaker)
    if sum(all(not battle.ships[ship.name].fighting for ship in ours) for battle in battles) > len(battles) / 2:
        return aim, f"Their ships are beaten first, {when}.", *outgunned
    return aim, *_too_slow(scenario, opening, aim, unit)


def _unmet(battle: Battle, side: str) -> list[Progress]:
    own = [progress for progress in battle.objectives if progress.objective.side == side]
    failed = [progress for progress in own if progress.standing == "failed"]
    return failed or [each for each in own if each.standing == "open" and each.objective.goal != "protect"]


def _to_blame(battle: Battle, progress: Progress) -> list[str]:
    undone = [name for name in progress.ships if name not in progress.done]
    return [name for name in undone if battle.unit(name).status in _FATES] or undone


def _lack(opening: Battle, aim: Objective, unit: Unit, ours: list[Ship]) -> _Diagnosis | None:
    """What a sheet is missing, which no change to the scene would make up for."""
    if aim.goal in ("escape", "reach") and not unit.sheet.space:
        return _Diagnosis(f"{unit.name} has no Space, so it cannot move.", "Give its class a Space code.")
    flights = (flight for flight in opening.squadrons.values() if flight.side == aim.side)
    if aim.goal not in OWN_SHIP_GOALS and not any(each.sheet.batteries for each in (*ours, *flights)):
        return _Diagnosis("None of their ships has a weapon.", "Arm their ship, or choose a goal such as Escape.")
    if aim.goal == "capture" and not isinstance(unit, Ship):
        return _Diagnosis(f"{unit.name} is a squadron, which cannot be boarded.", "Choose Destroy for it.")
    return None


def _too_slow(scenario: Scenario, opening: Battle, aim: Objective, unit: Unit) -> _Diagnosis:
    cause, advice = "It is still undone after a long evening.", "Start the sides nearer, or weaken the enemy."
    if aim.turn:
        cause, advice = f"Turn {aim.turn} comes first.", "Give them longer."
    remedies = [*_steps(scenario, aim.side, (what_if.more_time, 2, 4, 8))] if aim.turn else []
    if aim.goal == "reach":
        way = round(distance(unit, Pose(aim.x or 0, aim.y or 0, 0)) - (aim.radius or 0))
        cause, advice = f"{unit.name} has {way} units to go, at Space {unit.sheet.space:g}.", "Move the goal nearer."
    elif aim.goal == "escape" and isinstance(unit, Ship):
        if not unit.sheet.hyperdrive_multiplier:
            cause, advice = f"{unit.name} has no hyperdrive, and cannot outrun the enemy.", "Give its class one."
        elif obstacle := jump_obstacle(opening, unit):
            cause = f"{unit.name} cannot jump in time. {obstacle}"
        remedies += _steps(scenario, aim.side, (what_if.farther_enemies, 6, 15))
    elif aim.goal not in OWN_SHIP_GOALS:
        if unit.arrives > (aim.turn or LONGEST):
            cause = f"{unit.name} does not arrive until turn {unit.arrives}."
        remedies += _steps(scenario, aim.side, (what_if.farther_enemies, -4), (what_if.worn_enemies, 3, 6))
        remedies += [what_if.slowed(unit, 0.5)] if isinstance(unit, Ship) and unit.sheet.space else []
    return _Diagnosis(cause, advice, remedies)


def _escaping(scenario: Scenario, unit: Unit, side: str, fate: str, when: str) -> _Diagnosis:
    cause, remedies = f"{unit.name} {_FATES[fate]} {when}.", []
    nearer = _steps(scenario, side, (what_if.farther_enemies, -2, -5, -10))
    if not isinstance(unit, Ship):
        return _Diagnosis(cause, "Start the sides nearer.", nearer)
    if fate == "jumped":
        wells = [what_if.in_a_well(unit, turns) for turns in (5, 10)]
        remedies = [*wells, *_steps(scenario, side, (what_if.lamed_quarry, 3))]
        return _Diagnosis(cause, "Put it in a gravity well, and start its hunters close.", remedies)
    remedies = [*nearer, what_if.slowed(unit, 0.3), what_if.slowed(unit, 0.6)]
    return _Diagnosis(cause, "Start the sides nearer, or give the chase to a faster ship.", remedies)


def _under_the_guns(opening: Battle, unit: Unit) -> str:
    """Such as `. It starts 30 units from Vesper, which has 40 guns and a reach of 75`."""
    enemies = (ship for ship in opening.enemy_ships(unit) if ship.sheet.batteries)
    threats = [ship for ship in enemies if distance(ship, unit) <= ship.sheet.reach + 2 * (ship.sheet.space or 0)]
    if not threats:
        return ""
    guns, worst = max((sum(gun.guns for gun in ship.sheet.batteries.values()), ship.name) for ship in threats)
    ship = opening.ships[worst]
    armed = f"{counted(guns, 'gun')} and a reach of {ship.sheet.reach:g}"
    return f". It starts {distance(ship, unit):.0f} units from {worst}, which has {armed}"


Ladder = tuple[Callable[[Scenario, str, int], Change | None], *tuple[int, ...]]


def _steps(scenario: Scenario, side: str, *ladders: Ladder) -> Iterator[Change | None]:
    return (change(scenario, side, steps) for change, *settings in ladders for steps in settings)
