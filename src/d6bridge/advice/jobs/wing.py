"""The wing commander's jobs: one for each squadron."""

from msgspec.structs import replace

from d6bridge.advice.exchange import Exchange
from d6bridge.advice.jobs.option import Footing, Job, Option
from d6bridge.advice.situation import NEXT_TURN, Salvo, Situation, Stance
from d6bridge.dice.code import Code
from d6bridge.rules.geometry import distance
from d6bridge.rules.orders import Order
from d6bridge.rules.parts import speed_of
from d6bridge.rules.state import Squadron, Unit
from d6bridge.rules.volley import Volley
from d6bridge.rules.wing import attack_run, interception, quarry, squadrons_led


def wing_jobs(situation: Situation, stance: Stance) -> list[Job]:
    return [
        _squadron_job(situation, stance, place, squadron)
        for place, squadron in enumerate(situation.battle.wing(situation.ship))
    ]


def _squadron_job(situation: Situation, stance: Stance, place: int, squadron: Squadron) -> Job:
    battle, ship = situation.battle, situation.ship
    weights = {foe.unit.name: foe.weight for foe in situation.foes}

    def valued(volley: Volley | None, share: float = 1) -> tuple[float, Salvo] | None:
        if volley is None:
            return None
        exchange = Exchange(battle, volley)
        exchange.most_shots = 1
        return share * weights.get(volley.target.name, 1), Salvo(volley.target, volley.arc, [exchange])

    def run(target: Unit | None, led: bool) -> tuple[float, Salvo] | None:
        """This turn's attack or, while the target is still too far, a share of a later one's."""
        flight = replace(squadron)
        for share in (1, NEXT_TURN, NEXT_TURN**2):
            if target and (volley := attack_run(battle, flight, target, led)):
                return valued(volley, share)
        return None

    raiders = [foe.unit for foe in situation.foes if foe.attention and isinstance(foe.unit, Squadron)]
    near = [raider for raider in raiders if distance(raider, ship) < 3 * speed_of(raider)]
    runs = {
        "attack": run(stance.foe.unit if stance.foe else None, True),
        "screen": valued(interception(battle, squadron, near[0])) if near else None,
        "alone": run(quarry(battle, squadron, False), False),
    }

    def worth(mission: str, aim: Code) -> float:
        planned = runs[mission]
        return planned[0] * planned[1].hurt(aim) if planned else 0.0

    def job(footing: Footing) -> list[Option]:
        if not footing.commanded or place >= squadrons_led(ship, footing.dice):
            return [Option(worth("alone", footing.duty if footing.commanded else Code()))]
        other = "screen" if squadron.mission == "attack" else "attack"
        change = Order("wing", "mission", squadron=squadron.name, mode="screen" if other == "screen" else "attack")
        assist = Order("wing", "assist", roll="to_hit", squadron=squadron.name)
        # With nothing else to choose between them, a squadron should be on its way to the fight.
        nudge = 0.01 if other == "attack" else 0
        return [
            Option(worth(squadron.mission, footing.duty)),
            Option(worth(other, footing.duty) + nudge, (change,)),
            Option(worth(squadron.mission, footing.duty + Code(0, 1)), (assist,)),
        ]

    return job
