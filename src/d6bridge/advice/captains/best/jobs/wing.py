"""The wing commander's jobs: one for each squadron."""

from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.advice.captains.best.courses import CourseOption
from d6bridge.advice.captains.best.jobs.option import CommandSupport, Job, Option
from d6bridge.advice.captains.best.salvos import Salvo
from d6bridge.advice.captains.best.situation import NEXT_TURN, Foe, Situation
from d6bridge.advice.captains.estimates import Estimate
from d6bridge.dice.code import NO_DICE, Code
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.fire.firepower import firepower
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.geometry import distance, within
from d6bridge.rules.orders import Order
from d6bridge.rules.pools.skills import HARRIED
from d6bridge.rules.squadrons.flying import HARRYING_DISTANCE, attack_run
from d6bridge.rules.squadrons.missions import AT_THE_ENEMY, squadron_target, squadrons_led
from d6bridge.rules.squadrons.screens import can_be_harried, interception
from d6bridge.rules.units import Squadron, Unit

BLINDED = 0.4  # of a harried ship's harm, which it loses by poorer scans and transfers
OFF_GUARD = 0.4  # of our harm to it, which we gain by its poorer bracing, jamming and evading
BEING_HARRIED = 0.4  # of our own harm, which a screen wins back
ON_THE_WAY = 0.8  # for each turn that it takes to get there
OTHER_TARGETS = 1


class _Mission(NamedTuple):
    """It is worth `plain`, and `share` of the harm of a salvo if there is one."""

    order: Order
    plain: float = 0
    share: float = 0
    salvo: Salvo | None = None

    def worth(self, aim: Code) -> float:
        return self.plain + (self.share * self.salvo.hurt(aim) if self.salvo else 0)


def wing_jobs(situation: Situation, course: CourseOption) -> list[Job]:
    wing = situation.battle.wing(situation.ship)
    # Harrying and keeping harriers off gain nothing from a second squadron, so they fall to the worst at attacking.
    spare = min(wing, key=lambda s: max((firepower(s, b) for b in s.sheet.batteries.values()), default=0), default=None)
    return [
        _Flight(situation, course, squadron, place, squadron is spare).options for place, squadron in enumerate(wing)
    ]


class _Flight:
    def __init__(
        self, situation: Situation, course: CourseOption, squadron: Squadron, place: int, is_spare: bool
    ) -> None:
        self.situation, self.course, self.squadron, self.place = situation, course, squadron, place
        self._order = order = Order("wing", "mission", squadron=squadron.name)
        battle, spared = situation.battle, situation.intent.spared
        foes = [foe for foe in situation.foes if foe is not course.foe and foe.unit.name not in spared]
        marked = [foe for foe in foes if foe.unit.name == squadron.mark]
        others = foes if situation.thorough else marked or sorted(foes, key=self._gap)[:OTHER_TARGETS]
        self._alone = self._attack(order, squadron_target(battle, squadron, False), led=False)
        self._missions = [self._screen(is_spare)]
        if course.foe and course.target not in spared:
            self._missions.append(self._attack(replace(order, mode="attack"), course.foe.unit))
        self._missions += [self._attack(replace(order, mode="attack", target=f.unit.name), f.unit) for f in others]
        taken = {s.mark for s in battle.wing(situation.ship) if s.mission == "harry" and s is not squadron}
        harried = [
            foe
            for foe in (course.foe, *others)
            if foe and foe.unit.name not in taken and can_be_harried(battle, foe.unit)
        ]
        self._missions += [self._harry(foe, is_spare) for foe in harried if is_spare or situation.thorough]
        if squadron.shots_fired and course.foe:
            rearmed = self._attack(order, course.foe.unit, flight=replace(squadron, shots_fired={}))
            self._missions.append(
                rearmed._replace(order=replace(order, mode="dock"), share=NEXT_TURN**2 * rearmed.share)
            )
        self._flown = self._present_mission()

    def _present_mission(self) -> _Mission:
        """A harrier with nobody to harry attacks, and so does a squadron that has the main target by name."""
        squadron = self.squadron
        known = {(mission.order.mode, mission.order.target): mission for mission in self._missions}
        flown = known.get((squadron.mission, squadron.mark))
        if not flown and squadron.mission in AT_THE_ENEMY:
            mark = self.situation.battle.find(squadron.mark)
            is_main = not (mark and mark.fighting) or squadron.mark == self.course.target
            flown = known.get(("attack", None if is_main else squadron.mark))
        return flown or _Mission(self._order)

    def options(self, support: CommandSupport) -> list[Option]:
        squadron, duty = self.squadron, support.duty
        if not support.commanded or self.place >= squadrons_led(self.situation.ship, support.dice):
            return [Option(self._alone.worth(duty if support.commanded else NO_DICE))]
        flown = self._flown
        options = [Option(flown.worth(duty))]
        options += [Option(mission.worth(duty), (mission.order,)) for mission in self._missions if mission is not flown]
        if flown.salvo:
            assist = Order("wing", "assist", roll="to_hit", squadron=squadron.name)
            options.append(Option(flown.worth(duty + Code(0, 1)), (assist,)))
        return options

    def _gap(self, foe: Foe) -> float:
        return round(distance(self.squadron, foe.now), 6)

    def _firing(self, order: Order, volley: Volley, share: float, plain: float = 0) -> _Mission:
        foe = next((foe for foe in self.situation.foes if foe.unit is volley.target), None)
        estimate = Estimate.of(self.situation.battle, volley, foe.ours.evasion if foe else None)
        estimate.most_shots = 1
        return _Mission(
            order,
            plain,
            share * (foe.weight if foe else 1),
            Salvo(volley.target, self.situation.known.turn, volley.arc, [estimate]),
        )

    def _attack(
        self, order: Order, target: Unit | None, *, led: bool = True, flight: Squadron | None = None
    ) -> _Mission:
        """This turn's attack or, while the target is still too far, a share of a later one's."""
        flight = flight or replace(self.squadron)
        # With nothing else to choose between missions, a squadron should be on its way to the main target.
        nudge = 0.01 if led and not order.target else 0
        for share in (1, NEXT_TURN, NEXT_TURN**2):
            if target and (volley := attack_run(self.situation.battle, flight, target, led)):
                return self._firing(order, volley, share, nudge)
        return _Mission(order, nudge)

    def _harry(self, foe: Foe, is_spare: bool) -> _Mission:
        salvo = foe.theirs.salvo(foe.later, self.course.pose)
        worth = (1 + BLINDED) * salvo.nominal - salvo.hurt(HARRIED[1])
        worth += OFF_GUARD * self.course.hoped * (foe is self.course.foe)
        worth *= 1 if is_spare else NEXT_TURN
        turns_away = max(0, self._gap(foe) - HARRYING_DISTANCE) // max(1, speed_of(self.squadron) + 1e-6)
        return _Mission(replace(self._order, mode="harry", target=foe.unit.name), worth * ON_THE_WAY ** int(turns_away))

    def _screen(self, is_spare: bool) -> _Mission:
        ship, order = self.situation.real, replace(self._order, mode="screen")
        raiders = [foe.unit for foe in self.situation.foes if foe.attention and isinstance(foe.unit, Squadron)]
        near = [raider for raider in raiders if within(distance(raider, ship), 3 * speed_of(raider))]
        if not near:
            return _Mission(order)
        on_station = 1 if within(distance(self.squadron, ship), 2 * speed_of(self.squadron)) else NEXT_TURN
        relief = 0.0
        if is_spare and ship.last_harried is not None:  # those who have harried us will again, though not at once
            is_ready = ship.last_harried == self.situation.known.turn - 1
            relief = BEING_HARRIED * self.course.hoped * (NEXT_TURN if is_ready else 1)
        volley = interception(self.situation.battle, self.squadron, near[0])
        return self._firing(order, volley, on_station, on_station * relief) if volley else _Mission(order, relief)
