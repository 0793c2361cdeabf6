"""The gunnery officer's orders: details (5.1, 5.5) and joint fire (5.7). `fire.aiming` turns them into volleys."""

from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.ledger import Ledger
from d6bridge.rules.damage.parts import working_guns
from d6bridge.rules.departments.params import AIM, has_fleet
from d6bridge.rules.facts.departments import Linked
from d6bridge.rules.facts.fact import Fact, counted
from d6bridge.rules.facts.fire import Shot, Unfired
from d6bridge.rules.fire.aiming import is_split, volleys
from d6bridge.rules.fire.unfired import unfired
from d6bridge.rules.fire.volley import most_shots
from d6bridge.rules.hindsight import Hindsight, Outcome, told_by
from d6bridge.rules.order_rules import Choice, Giver, OrderRule, Param, Question, Wording
from d6bridge.rules.orders import Order
from d6bridge.rules.plan_check import PlanCheck, check_battery, not_among
from d6bridge.rules.pools.craft_actions import guns_at
from d6bridge.rules.procedures.firing import share_by_hand
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import GUN_SEATS
from d6bridge.rules.units import Ship

MOST_GUN_CHOICES = 24


def open_fire(context: StepContext, ship: Ship) -> None:
    """All of a slot's volleys are aimed before the first is fired."""
    aimed = volleys(context.battle, ship)
    if context.attended and any(name == ship.name for name, _ in context.step.hands):
        for seat, fact in unfired(context.battle, ship, aimed):
            context.emit_private(fact, seat, ship)
    share_by_hand(aimed, None if ship.mounts else context.step.shots_by_hand)
    context.do_next(*aimed)


def _ask_battery(giver: Giver) -> list[Question]:
    ship = giver.ship
    if ship.mounts:
        working = [mount.battery for mount in ship.mounts if mount.seat == giver.station and guns_at(ship, mount)]
    else:
        working = [name for name, battery in ship.sheet.batteries.items() if working_guns(ship, battery)]
    return [Question("Battery", [Choice(name, {"battery": name}) for name in working])]


def _ask_shots(giver: Giver) -> list[Question]:
    sheet = giver.ship.sheet
    most = max((most_shots(sheet, weapon, giver.battle.settings) for weapon in sheet.weapon), default=1)
    return [Question("Shots", [Choice(str(shots), {"shots": shots}) for shots in range(1, most + 1)])]


def _check_shots(plan: PlanCheck, order: Order) -> str | None:
    return plan.shots(plan.ship.sheet.batteries[str(order.battery)].weapon.name, order.shots)


def _ask_guns(giver: Giver) -> list[Question]:
    most = max((battery.guns for battery in giver.ship.sheet.batteries.values()), default=1)
    counts = range(1, most, -(-most // MOST_GUN_CHOICES))
    return [Question("Guns", [Choice("All", {}), *(Choice(str(guns), {"guns": guns}) for guns in counts)])]


def _check_fire(plan: PlanCheck, order: Order) -> str | None:
    if not any((mount.seat, mount.battery) == (order.by, order.battery) for mount in plan.ship.mounts):
        return f"{order.battery} is fired from another seat (rule 15.1)."
    return plan.once((order.by, order.battery), "A weapon fires at one target a turn. Give it more shots instead.")


def _fire_words(order: Order) -> str:
    system = f"'s {order.system}" if order.system else ""
    shots = f", {order.shots} shots" if order.shots > 1 else ""
    return f"fire {order.battery} at {order.target or 'the main target'}{system}{shots}"


def _check_detail(plan: PlanCheck, order: Order) -> str | None:
    if not order.system and order.target in (None, plan.plan.target):
        return "Detailed guns must go to another target, or to a system (rule 5.1)."
    aim = (order.battery, order.target or plan.plan.target, order.system)
    objection = plan.once(aim, "A battery fires one volley at each aim (rule 5.1).")
    return objection or plan.take_guns(plan.ship.sheet.batteries[str(order.battery)], order.guns)


def _detail_words(order: Order) -> str:
    guns = f"{order.guns} of " if order.guns else ""
    system = f"'s {order.system}" if order.system else ""
    return f"detail {guns}{order.battery} at {order.target or 'the main target'}{system}" if order.battery else "detail"


def _ask_ally(giver: Giver) -> list[Question]:
    theirs = [
        Choice(f"{ally.name}: {battery}", {"ally": ally.name, "ally_battery": battery})
        for ally in giver.battle.friends(giver.ship)
        if ally.has_station("comms")
        for battery in ally.sheet.batteries
    ]
    return [Question("Ally's battery", theirs)]


def _check_ally(plan: PlanCheck, order: Order) -> str | None:
    objection = not_among(
        "ally", order.ally, [ally.name for ally in plan.battle.friends(plan.ship) if ally.has_station("comms")]
    )
    return objection or check_battery(plan.battle.ships[str(order.ally)], order.ally_battery)


def _check_joint_fire(plan: PlanCheck, order: Order) -> str | None:
    ours = plan.ship.sheet.batteries[str(order.battery)]
    theirs = plan.battle.ships[str(order.ally)].sheet.batteries[str(order.ally_battery)]
    if (ours.weapon.kind, ours.scale) != (theirs.weapon.kind, theirs.scale):
        return "Only guns of one kind and scale can join, never ion with others (rule 5.7)."
    if ours.name in plan.guns_taken:
        return f"A battery joins a volley whole, and {ours.name} has other work (rule 5.7). Use another battery."
    objection = plan.once((order.ally, theirs.name), "That battery has joined a volley already (rule 5.7).")
    return objection or plan.take_guns(ours, None)


def _check_coordination(ledger: Ledger, order: Order) -> str | None:
    earlier = ledger.given["coordinate_fire"]
    if len(earlier) >= len(ledger.given["coordinate"]):
        return "each joint volley needs comms to link and coordinate (rule 3.5)"
    if order.ally and any(other.ally not in (None, order.ally) for other in earlier):
        return "fire is coordinated with one other vessel a turn (rule 3.5)"
    return None


def _joint_words(order: Order) -> str:
    return f"join {order.battery} with {order.ally}'s {order.ally_battery}" if order.battery else "coordinate fire"


BATTERY = Param(("battery",), _ask_battery, lambda plan, order: check_battery(plan.ship, order.battery))
SHOTS = Param(("shots",), _ask_shots, _check_shots)


def _is_joint_shot(fact: Fact, order: Order) -> bool:
    return isinstance(fact, Shot) and fact.partner is not None and order.battery in (fact.battery, fact.partner[1])


def _why_not_joined(turn: Hindsight, order: Order) -> Outcome:
    ally = turn.battle.ships[str(order.ally)]
    unlinked = [ship.name for ship in (turn.ship, ally) if not any(f.success for f in turn.facts(Linked, ship.name))]
    if not ally.plan.joint_fire or is_split(ally, order.ally_battery):
        return Outcome(False, f"{ally.name} kept those guns for itself")
    if unlinked:
        return Outcome(False, f"{unlinked[0]} had no link")
    return Outcome(False, "the two batteries could not both fire on the target")


def _joint_wording(_: Battle, __: Ship, order: Order) -> Wording:
    return Wording(
        f"joint fire with {order.ally}", f"one battery joins {order.ally}'s in a volley that cannot be evaded"
    )


_WRECKING = {
    "engines": "to slow it down",
    "thrusters": "to make it easier to hit",
    "weapons": "to silence some of its guns",
    "hyperdrive": "to stop it jumping away",
    "sensors": "to spoil its scans",
    "comms": "to spoil its signals",
    "bridge": "to knock out its officers",
}


def _detail_wording(_: Battle, __: Ship, order: Order) -> Wording:
    if order.system:
        return Wording(
            f"aim at their {order.system}",
            _WRECKING[order.system],
            "aimed shots do nothing to its hull",
        )
    return Wording(f"send guns at {order.target}", f"{order.battery} fires at it")


def _fire_wording(_: Battle, ship: Ship, order: Order) -> Wording:
    weapon = ship.sheet.batteries[str(order.battery)].weapon
    left = weapon.ammo and weapon.ammo - ship.shots_fired.get(str(order.battery), 0)
    price = f"uses {min(left, order.shots)} of our last {left}" if left else ""
    title = f"{counted(order.shots, 'shot')} at {order.target or 'the target'}"
    return Wording(title, f"fires the {weapon.name}", price, "to hit")


ORDERS = (
    OrderRule(
        "coordinate_fire",
        "Joint fire",
        "Joins a battery with an ally's in one harder volley that cannot be evaded.",
        who=("gunnery",),
        step="guns",
        params=(BATTERY, Param(("ally", "ally_battery"), _ask_ally, _check_ally), SHOTS),
        applies=has_fleet,
        check=_check_joint_fire,
        check_bridge=_check_coordination,
        words=_joint_words,
        tells=_is_joint_shot,
        outcome=_why_not_joined,
        wording=_joint_wording,
    ),
    OrderRule(
        "detail",
        "Detail guns",
        "Sends guns at another target, or at one system of a target.",
        who=("gunnery",),
        step="guns",
        params=(BATTERY, Param(("guns",), _ask_guns), AIM, SHOTS),
        check=_check_detail,
        words=_detail_words,
        tells=told_by(Shot, Unfired),
        wording=_detail_wording,
    ),
    OrderRule(
        "fire",
        "Fire",
        "Fires one of this seat's weapons. Each shot is an action.",
        who=(),
        seats=("pilot", *GUN_SEATS),
        step="guns",
        params=(BATTERY, AIM, SHOTS),
        actions=lambda _: 0,  # its shots are counted, with those that need no order
        applies=lambda _, ship: bool(ship.sheet.batteries),
        check=_check_fire,
        words=_fire_words,
        tells=told_by(Shot, Unfired),
        wording=_fire_wording,
    ),
)
