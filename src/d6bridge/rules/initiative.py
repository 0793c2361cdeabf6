"""The order of a turn: initiative (4.1) and the tactical phase (4.3)."""

from d6bridge.dice.code import NO_DICE, ONE_DIE
from d6bridge.dice.pool import DIFFICULT, Pool
from d6bridge.dice.throw import Roll
from d6bridge.errors import Forbidden
from d6bridge.rules.bridge import lowered
from d6bridge.rules.crew import own_pool, pay_effort, rulings
from d6bridge.rules.scene import Scene
from d6bridge.rules.signals import deciphering
from d6bridge.rules.state import OPEN_SLOT, Battle, Ship, can_target


def tactics_pool(battle: Battle, ship: Ship) -> Pool:
    """The roll of whoever has the captain's powers. A nameless first officer is a die worse than the captain."""
    station = ship.bridge.in_command
    if station in ship.bridge.disabled:
        pool = Pool.of((("no one in command", NO_DICE),))
    elif (name := ship.officers.get(station)) in ship.aboard:
        pool = own_pool(ship, str(name), "tactics")
    else:
        pool = Pool.of((("tactics", ship.tactics if station == "captain" else lowered(ship.tactics, ONE_DIE)),))
    if ship.deciphered and deciphering(battle, ship):
        pool = pool.plus("deciphered orders", ONE_DIE)
    if ship.modifiers:
        for reason, code in rulings(ship, station):
            pool = pool.plus(reason, code)
    return pool


def _roll_tactics(scene: Scene, ship: Ship, what: str, needed: int | None = None) -> Roll:
    station = ship.bridge.in_command
    rolled = scene.roll(what, ship, station, tactics_pool(scene.battle, ship), needed)
    if ship.efforts and station not in ship.bridge.disabled:
        pay_effort(ship, ship.officers.get(station, ""))
    return rolled


def roll_initiative(scene: Scene) -> None:
    """Hidden ships take the last slots without a roll, so that no gap in the order betrays them."""
    battle = scene.battle
    ships = [ship for ship in battle.ships.values() if ship.fighting]
    totals = {}
    for ship in ships:
        if not ship.hidden:
            totals[ship.name] = total = _roll_tactics(scene, ship, "Initiative").total
            scene.tell("initiative", f"{ship.name} rolls {total} for initiative.", (ship.name,))
    tied = len(set(totals.values())) < len(totals)
    battle.waiting = tuple(sorted(totals, key=lambda name: (-totals[name], scene.lot(10**6) if tied else 0)))
    battle.order = (OPEN_SLOT,) * len(totals) + tuple(ship.name for ship in ships if ship.hidden)


def take_slot(scene: Scene, ship: Ship, slot: int) -> None:
    battle = scene.battle
    if slot not in battle.open_slots:
        raise Forbidden(f"Slot {slot} is not open (rule 4.1). Choose from {', '.join(map(str, battle.open_slots))}.")
    battle.order = (*battle.order[: slot - 1], ship.name, *battle.order[slot:])
    scene.tell("slot", f"{ship.name} takes slot {slot}.", (ship.name,))


def rival(battle: Battle, ship: Ship, direction: str) -> Ship | None:
    """The nearest enemy `earlier` or `later` in the order."""
    if ship.name not in battle.order:
        return None
    place = battle.order.index(ship.name)
    names = battle.order[:place][::-1] if direction == "earlier" else battle.order[place + 1 :]
    return next((other for name in names if (other := battle.ships.get(name)) and can_target(ship, other)), None)


def use_tactics(scene: Scene, ship: Ship) -> bool:
    """Play a ship's tactics actions. Returns whether it may declare again."""
    deceived = False
    for order in ship.review.deeds["tactics"]:
        if order.manner != "deceive":
            _anticipate(scene, ship, order.manner)
        elif not deceived:
            deceived = _roll_tactics(scene, ship, "Deceive", DIFFICULT).reaches(DIFFICULT)
            outcome = "deceives the enemy, and declares again" if deceived else "fails to deceive the enemy"
            scene.confide("tactics", f"{ship.name} {outcome}.", ship)
    return deceived


def _anticipate(scene: Scene, ship: Ship, direction: str) -> None:
    battle = scene.battle
    enemy = rival(battle, ship, direction)
    if enemy is None:
        scene.confide("tactics", f"{ship.name} has no enemy {direction} in the order to outguess.", ship)
        return
    needed = _roll_tactics(scene, enemy, "Resist tactics").total
    if won := _roll_tactics(scene, ship, "Anticipate", needed).reaches(needed):
        swap = {ship.name: enemy.name, enemy.name: ship.name}
        battle.order = tuple(swap.get(name, name) for name in battle.order)
    outcome = f"outguesses {enemy.name}, and they swap slots" if won else f"fails to outguess {enemy.name}"
    scene.tell("tactics", f"{ship.name} {outcome}.", (ship.name, enemy.name))
