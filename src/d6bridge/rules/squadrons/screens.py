"""Screens, which fire first at a squadron that raids the ship that they guard (7.1)."""

from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.condition import speed_of
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.fire.volley import RANGE_DIFFICULTY, Volley, build_volley
from d6bridge.rules.geometry import distance, within
from d6bridge.rules.procedures.status import reveal
from d6bridge.rules.squadrons.missions import SCREEN_DISTANCE, best_weapons, coordinated, guarded_ship, wing_assists
from d6bridge.rules.state import Battle
from d6bridge.rules.units import Ship, Squadron, Unit


def screens(battle: Battle, ship: Ship) -> list[Squadron]:
    """The squadrons, its own or a friend's, that are on station to fire first at a raider."""
    guards = (squadron for squadron in battle.squadrons.values() if squadron.mission in ("screen", "escort"))
    return [
        guard
        for guard in guards
        if guarded_ship(battle, guard) is ship and guard in coordinated(battle, battle.ships[guard.carrier])
        if not guard.docked and within(distance(guard, ship), speed_of(guard) + SCREEN_DISTANCE)
    ]


def can_be_harried(battle: Battle, target: Unit) -> bool:
    """A crew that was harried last turn is ready for it. A squadron that cannot harry its target attacks it."""
    return (
        battle.settings.has("harrying")
        and isinstance(target, Ship)
        and target.last_harried != battle.turn - 1
        and model_of(target).has_systems
        and not screens(battle, target)
    )


def raid(context: StepContext, volley: Volley) -> None:
    """A squadron's volley, which waits while each squadron of the target's screen has its say."""
    battle, raider, target = context.battle, volley.attacker, volley.target
    assert isinstance(raider, Squadron)
    raider.has_fired = True
    if not (raider.fighting and target.fighting):
        return
    if raider.hidden:  # before the screen fires, since nothing hidden can be a target
        reveal(context, raider)
    for guard in screens(battle, target) if isinstance(target, Ship) else ():
        if not guard.has_fired and (defence := interception(battle, guard, raider)):
            defence.assist = wing_assists(battle, battle.ships[guard.carrier]).take(squadron=guard.name)
            guard.has_fired, volley.raid = True, "intercepted"
            context.do_next(defence, volley)
            return
    if volley.raid == "intercepted":
        guns, pips = min(volley.guns, raider.fighters), volley.assist
        volley = build_volley(
            battle, raider, volley.battery, guns, target, volley.arc, volley.difficulty, 1, volley.system
        )
        volley.assist = pips
    volley.raid = ""
    context.do_next(volley)


def interception(battle: Battle, guard: Squadron, raider: Squadron) -> Volley | None:
    """A screen meets a raider at short range."""
    weapons = best_weapons(battle, guard, raider)
    if not weapons:
        return None
    return build_volley(battle, guard, weapons[0], guard.fighters, raider, "front", RANGE_DIFFICULTY["short"], 1)
