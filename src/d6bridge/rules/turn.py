"""The phases of a turn (section 4), and the step that each plays."""

from d6bridge.rules import wing
from d6bridge.rules.damage import relieve, set_status
from d6bridge.rules.firing import fire
from d6bridge.rules.gunnery import volleys
from d6bridge.rules.helm import TURNS_TO_WITHDRAW, is_fleeing, move
from d6bridge.rules.initiative import roll_initiative, take_slot, use_tactics
from d6bridge.rules.orders import NO_PLAN
from d6bridge.rules.overrides import end
from d6bridge.rules.power import reroute, restore_power
from d6bridge.rules.repairs import damage_control
from d6bridge.rules.scene import Scene
from d6bridge.rules.shields import check_overloads, recharge, work_shields
from d6bridge.rules.signals import scan, signal, update_locks
from d6bridge.rules.state import OPEN_SLOT, Battle, Ship

DECISIONS = ("slots", "declare", "redeclare")


def advance(scene: Scene) -> None:
    """Play the step that is due, in a phase that calls for no decision."""
    battle = scene.battle
    match battle.phase:
        case "initiative":
            roll_initiative(scene)
            battle.phase = "slots"
        case "tactical" if use_tactics(scene, battle.ships[battle.waiting[0]]):
            battle.phase = "redeclare"
        case "tactical":
            battle.waiting = battle.waiting[1:]
        case "resolve":
            ship, battle.waiting = battle.ships[battle.waiting[0]], battle.waiting[1:]
            _resolve(scene, ship)
        case "records":
            _records(scene)


def settle(scene: Scene) -> None:
    """Move on to the next thing that needs an action, or end the battle."""
    battle = scene.battle
    update_locks(battle)
    if battle.phase == "over":
        return
    sides = {ship.side for ship in battle.ships.values() if ship.status == "fighting"}
    if len(sides) < 2:
        end(scene, next(iter(sides), None))
        return
    if battle.phase == "redeclare" and not battle.ships[battle.waiting[0]].fighting:
        battle.phase = "tactical"
    battle.waiting = _fighting(battle, battle.waiting)
    if battle.phase == "slots" and len(battle.waiting) <= 1:
        for name in battle.waiting:
            take_slot(scene, battle.ships[name], battle.open_slots[0])
        battle.order = tuple(name for name in battle.order if name != OPEN_SLOT)
        battle.phase, battle.waiting = "declare", _fighting(battle, battle.order)
    if battle.waiting:
        return
    if battle.phase == "declare":
        tacticians = (name for name in reversed(battle.order) if battle.ships[name].review.deeds["tactics"])
        battle.phase, battle.waiting = "tactical", _fighting(battle, tuple(tacticians))
    if battle.phase == "tactical" and not battle.waiting:
        battle.phase, battle.waiting = "resolve", _fighting(battle, battle.order)
        for name in battle.waiting:
            lapse_power(scene, battle.ships[name])
    if battle.phase == "resolve" and not battle.waiting:
        battle.phase = "records"


def _fighting(battle: Battle, names: tuple[str, ...]) -> tuple[str, ...]:
    ships = battle.ships
    return tuple([name for name in names if ships[name].status == "fighting"])


def lapse_power(scene: Scene, ship: Ship) -> None:
    if ship.routes and "engineering" not in ship.review.commanded:
        restore_power(scene, ship)


def prepare_to_fire(scene: Scene, ship: Ship) -> None:
    """A ship's slot as far as its guns: power, shields, the move, scans and signals (4.4)."""
    deeds = ship.review.deeds
    ship.jamming = None
    if deeds["transfer"]:
        reroute(scene, ship)
    if deeds["backup"] or deeds["shut_down"]:
        work_shields(scene, ship)
    move(scene, ship)
    update_locks(scene.battle)
    if deeds["scan"]:
        scan(scene, ship)
    if deeds["link"] or deeds["jam"] or deeds["decipher"]:
        signal(scene, ship)
    if deeds["mission"]:
        wing.give_missions(scene, ship)


def _resolve(scene: Scene, ship: Ship) -> None:
    prepare_to_fire(scene, ship)
    for volley in volleys(scene.battle, ship):
        fire(scene, volley)
    if ship.squadrons:
        for volley in wing.fly(scene, ship):
            wing.attack(scene, volley)


def keep_records(scene: Scene, ship: Ship) -> None:
    """A ship's own rolls at the end of the turn (4.5)."""
    if ship.routes:
        check_overloads(scene, ship)
    if ship.down:
        recharge(scene, ship)
    if ship.damage:
        damage_control(scene, ship)


def _records(scene: Scene) -> None:
    battle = scene.battle
    ships = [ship for ship in battle.ships.values() if ship.fighting]
    for ship in ships:
        keep_records(scene, ship)
        relieve(scene, ship)
        ship.turns_fleeing = ship.turns_fleeing + 1 if is_fleeing(battle, ship) else 0
    for ship in ships:
        if ship.turns_fleeing >= TURNS_TO_WITHDRAW:
            set_status(battle, ship, "withdrawn")
            scene.tell("withdrawn", f"{ship.name} has withdrawn.", (ship.name,))

    for unit in battle.units():
        unit.ion, unit.evasion = (unit.ion[1], 0), None
    for squadron in battle.squadrons.values():
        squadron.has_fired = False
    for ship in battle.ships.values():
        ship.plan, ship.declared, ship.modifiers, ship.link, ship.came_from = NO_PLAN, False, (), None, None
        if ship.deciphered:
            ship.deciphered = tuple(entry for entry in ship.deciphered if entry[1] > battle.turn)
    if len({ship.side for ship in ships if ship.fighting}) > 1:
        battle.turn += 1
        battle.phase, battle.order = "initiative", ()
