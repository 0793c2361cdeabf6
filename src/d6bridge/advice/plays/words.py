"""Plays in a player's words."""

from collections import Counter

from d6bridge.advice.captains.stakes import stakes_for
from d6bridge.advice.forecast import Forecast, PlannedRoll
from d6bridge.advice.plays.outlook import Outlook
from d6bridge.dice.code import Code
from d6bridge.dice.odds import percent
from d6bridge.rules.damage.blow import BRACE
from d6bridge.rules.departments.comms import STALE_JAM, jam_is_stale
from d6bridge.rules.departments.repairs import repair_cost, repairable, worst_damage
from d6bridge.rules.departments.sensors import DEPTHS
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.fire.volley import LOCK, READING
from d6bridge.rules.geometry import Placed, Pose, arc_towards, distance
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.pools.skills import HARRIED
from d6bridge.rules.setup.sheets import ARCS
from d6bridge.rules.space.terrain import around
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station, spoken
from d6bridge.rules.units import Ship

_DEPARTMENTS = {"pilot": "the helm", "gunnery": "the guns", "shields": "the shields", "wing": "the wing"}
# By the kind of order; for an assist by its roll, and for a mission by its mode.
_PURPOSES = {
    "brace": f"{BRACE.signed} against hits there",
    "scan": f"{LOCK.signed} to hit it, and shows its damage",
    "sweep": "may find a ship that is hiding",
    "link": "lets our ships fire together",
    "jam": "may break enemy locks and scatter their squadrons",
    "punch_through": "keeps our lock and our wing through jamming",
    "decipher": f"for two turns, shows their orders and gives {READING.signed} to hit them",
    "hail": "they may surrender",
    "distress": "may bring our reinforcements a turn sooner",
    "plot_jump": "works out a way to leave the battle",
    "jump": "leaves the battle after firing",
    "stop_generator": "stops it blowing up, and leaves you dead in space",
    "transfer": "frees the crew for extra repairs",
    "backup": "restores a worn arc",
    "shut_down": "a resting arc recharges",
    "attack": "goes in to attack",
    "harry": f"{HARRIED[1].signed} on their crew's rolls for a turn, once it is close",
    "screen": "fires first at raiders, and keeps harriers off",
    "dock": "rearms, out of harm's way",
}
_SIDES = {"front": "ahead", "back": "behind", "left": "to the left", "right": "to the right"}
_MISSIONS = {"attack": "attacking", "harry": "harrying", "screen": "guarding", "dock": "docking"}
_SAFE = 0.95  # above this chance, more dice say little
_IN_REACH = 0.1  # below this chance, how far a plot gets says more
_NOTICEABLE = 0.05  # of a point


def sentence(*clauses: str) -> str:
    text = "; ".join(filter(None, clauses))
    return text[:1].upper() + text[1:]


def clause(text: str) -> str:
    return text[:1].lower() + text[1:]


def course_title(turn: float, speed: float) -> str:
    helm = f"{abs(turn):.0f}° {'right' if turn > 0 else 'left'}" if round(turn) else "Straight on"
    return f"{helm}, move {round(speed, 1):g}" if speed else f"Turn {helm}" if round(turn) else "Hold position"


def helm_title(plan: Plan, orders: tuple[Order, ...]) -> str:
    """The course, and whatever the pilot does on it that matters more than dodging."""
    title, given = course_title(plan.turn, plan.speed), {order.do for order in orders}
    flat_out = any(order.mode == "full" for order in orders)
    errand = "jump" if "jump" in given else "plot" if "plot_jump" in given else ""
    return ", ".join(filter(None, (title, errand, "evade fully" * flat_out)))


def order_title(order: Order, ship: Ship) -> str:
    match order.do:
        case "evade":
            return "Evade fully" if order.mode == "full" else "Evade and fire"
        case "scan" if order.target and order.effective_mode != "full":
            return f"{'Quick lock on' if order.mode == 'quick' else 'Deep scan of'} {order.target}"
        case "scan" if order.target:
            return f"{'Weak point on' if order.target in ship.weak_points else 'Lock on'} {order.target}"
        case "scan":
            return "Sweep for hidden ships"
        case "link":
            return "Link with our ships"
        case "brace":
            arcs = "all round" if len(order.arcs) == len(ARCS) else _listed(order.arcs, ship)
            return f"{'Shields to the' if ship.cockpit else 'Brace'} {arcs}"
        case "fire":
            shots = f"{order.shots} shots" if order.shots > 1 else "One shot"
            return f"{shots} at {order.target or 'the target'}"
        case "jam":
            return "Jam their locks"
        case "hail":
            return f"Call on {order.target} to yield"
        case "decipher":
            return f"Read {order.target}'s orders"
        case "detail":
            return f"Aim at their {order.system}" if order.system else f"Split fire with {order.target}"
        case "transfer":
            return f"Power to {_listed(order.give, ship)}" if order.give else "Power back to normal"
        case "repair" if order.part:
            return f"Repair the {order.part}"
        case "repair":
            return (
                "Stand ready to repair"
                if not repairable(ship)
                else "Repair the worst"
                if ship.cockpit
                else "More repairs"
            )
        case "backup":
            return f"Backup to the {order.arc}"
        case "shut_down":
            return f"{'Raise' if order.arc in ship.down else 'Rest'} the {order.arc} shields"
        case "mission":
            whom = order.target or {"attack": "our target", "screen": ship.name}.get(order.effective_mode, "")
            return f"{order.squadron}: {order.effective_mode} {whom}".strip()
        case "assist" if order.squadron:
            return f"{order.squadron}: press the attack"
        case "assist" if order.roll == "punch_through":
            return "Punch through the jamming"
        case "assist":
            return f"Help the {'aim' if order.roll == 'to_hit' else spoken(str(order.roll))}"
        case "boost":
            return f"{'Another action for' if order.skill == 'command' else 'Boost'} {spoken(str(order.to))}"
    return sentence(str(order))


def leader_title(order: Order, ship: Ship) -> str:
    """For a leader's whole turn, after the order that sets it apart."""
    if order.to is None:
        return order_title(order, ship)
    verb = "Bring in" if order.do == "command" else "Boost" if order.skill == "duty" else "An action more for"
    return f"{verb} {_DEPARTMENTS.get(order.to, spoken(order.to))}"


def _listed(parts: tuple[str, ...], ship: Ship) -> str:
    *others, last = dict.fromkeys(_part(part, ship) for part in parts)
    return f"{', '.join(others)} and {last}" if others else last


def _part(name: str, ship: Ship) -> str:
    if not (battery := ship.sheet.batteries.get(name)):
        return name
    weapon = battery.weapon.name.lower()
    return weapon if battery.arcs[1:] else f"{battery.arcs[0]} {weapon}"


def price_of(orders: tuple[Order, ...], known: Battle, ship: Ship) -> str:
    """What orders cost besides their dice, and how the dice are spent where that explains a chance."""
    prices = (_price(order, times, known, ship) for order, times in Counter(orders).items())
    return sentence(*dict.fromkeys(prices))


def _price(order: Order, times: int, known: Battle, ship: Ship) -> str:
    match order.do:
        case "evade" if order.mode == "full":
            return "your own guns will seldom hit"
        case "detail":
            return "fewer guns on the hull" if order.system else f"some guns go to {order.target}"
        case "transfer" if order.take:
            return f"drains {_listed(order.take, ship)}{'; no extra repairs' * bool(ship.damage)}"
        case "mission" if order.mode in ("harry", "dock"):
            return "it does not fire"
        case "backup":
            return "spends the reserve"
        case "scan" | "decipher" if times > 1:
            return f"{times} tries"
        case "jam" if jam_is_stale(known, ship):
            return f"{STALE_JAM.signed} for jamming again"
        case "scan" if order.mode == "quick":
            return "finds no weak point"
        case "assist" if order.roll == "brace":
            return f"with {counted(times, 'assist')}"
        case "shut_down" if order.arc not in ship.down:
            return f"no shields on the {order.arc}"
    return ""


def chances(outlook: Outlook, rolls: list[PlannedRoll]) -> str:
    return ", ".join(dict.fromkeys(_chance(outlook, roll) for roll in rolls if roll.chance is not None))


def _chance(outlook: Outlook, roll: PlannedRoll) -> str:
    assert roll.chance is not None
    if roll is not outlook.plot:
        is_hazard = roll.station == "pilot" and roll.needed is not None and roll is not outlook.maneuver
        return f"{'through the ' * is_hazard}{clause(roll.what)} {percent(roll.chance)}"
    if roll.chance >= _IN_REACH:
        return f"plot done {percent(roll.chance)}"
    return f"plots about {roll.mean:.0f} of {roll.needed}"


def lies(ship: Ship, other: Placed) -> str:
    return _SIDES[arc_towards(ship, other)]


def whereabouts(forecast: Forecast) -> str:
    """How a course leaves the ship: as to a well that it must leave, a place that it must reach, or else its target."""
    battle, ship = forecast.battle, forecast.ship
    if (ship.jump_plot or ship.budget.given["jump"]) and any(
        circle.kind == "gravity_well" for circle in battle.terrain
    ):
        if well := around(battle.terrain, "gravity_well", ship):
            return f"{well.radius - distance(ship, Pose(well.x, well.y, 0)):.0f} more to leave the well"
        return "clear of the well"
    if place := stakes_for(battle, ship).place:
        gap = distance(ship, Pose(place.x or 0, place.y or 0, 0)) - (place.radius or 0)
        return f"{gap:.0f} short of the goal" if gap > 0 else "reaches the goal"
    if enemy := battle.find(ship.plan.target or "") or battle.nearest_enemy(ship):
        return f"{enemy.name} at {distance(ship, enemy):.0f}, {lies(ship, enemy)}"
    return "no enemy in sight"


def totals(outlook: Outlook) -> str:
    figures = (("deal", outlook.dealt), ("take", outlook.taken))
    told = ", ".join(f"{verb} {points:.1f}" for verb, points in figures if points >= _NOTICEABLE)
    return f"{told} points" if told else ""


def is_futile(forecast: Forecast) -> bool:
    """Whether the ship's own weapons can do next to nothing."""
    own = (volley for volley in forecast.volleys if volley.attacker is forecast.ship)
    return forecast.dealt_by_ship < _NOTICEABLE and all(volley.battery.weapon.kind == "gun" for volley in own)


def gunfire(forecast: Forecast, target: str | None) -> str:
    """Exact, as the gunner's own page shows the same figures."""
    if is_futile(forecast) and any(order.mode == "full" for order in forecast.ship.budget.given["evade"]):
        return "the guns can hardly hit while the pilot evades fully"
    if not any(volley.attacker is forecast.ship for volley in forecast.volleys):
        return "no gun has a shot from this course" if target else "no enemy in sight"
    main = forecast.main
    kill = f", {percent(main.destroy)} to destroy {target}" if main and main.destroy >= 0.005 else ""
    return f"{forecast.dealt_by_ship:.1f} points on average{kill}"


def change(before: Outlook, after: Outlook) -> str:
    """The difference in points, if there is one to speak of."""
    gains = ((after.dealt - before.dealt, "dealt"), (after.taken - before.taken, "taken"))
    return ", ".join(
        f"about {abs(gain):.1f} {'more' if gain > 0 else 'fewer'} points {how}"
        for gain, how in gains
        if abs(gain) >= _NOTICEABLE
    )


def gains(before: Outlook, after: Outlook) -> bool:
    return max(after.dealt - before.dealt, before.taken - after.taken) >= _NOTICEABLE


def standing_by(station: Station, known: Battle, ship: Ship) -> tuple[str, str]:
    """The title and effect of giving no order, which is not idleness where earlier orders still stand."""
    if station == "wing" and (wing := known.wing(ship)):
        flown = (f"{s.name} goes on {_MISSIONS[s.mission]} {s.mark or ''}".strip() for s in wing)
        return "Carry on", "; ".join(flown)
    if station == "engineering" and ship.routes:
        return "Carry on", "the power stays where you put it"
    return "Stand by", "give no order this turn"


def purpose(order: Order, ship: Ship) -> str:
    """What an order is for, when it makes no difference to this turn's points."""
    if order.give:
        return f"{Code(len(order.give)).signed} there, until it is moved"
    if order.do == "repair":
        if not (part := order.part or worst_damage(ship)):
            return "mends what is hit this turn, if anything is"
        return f"rolls add up: {ship.repairs.get(part, 0)} of {repair_cost(part)} so far"
    if order.do == "assist" and order.roll != "punch_through":
        return "+1 to a roll that is made anyway"
    if order.do == "scan" and order.target in ship.weak_points and (found := DEPTHS[order.effective_mode].weak_points):
        return f"{Code(found).signed} of damage whenever you have it locked"
    kind = "sweep" if order.do == "scan" and not order.target else order.roll or order.do
    return _PURPOSES.get(order.effective_mode if order.do == "mission" else kind, order.rule.summary)


def better_chances(before: Outlook, after: Outlook, station: Station) -> str:
    """The first of a station's rolls that gains, or that there would not otherwise be. Safe ones come last."""
    earlier = {roll.what: roll for roll in reversed(before.rolls(station))}
    safe = {what for what, roll in earlier.items() if (roll.chance or 0) > _SAFE}
    for roll in sorted(after.rolls(station), key=lambda roll: roll.what in safe):
        was = earlier.get(roll.what)
        if roll.chance is None:
            if was is None or roll.mean > was.mean:
                return f"{clause(roll.what)} rolls {roll.pool.code}"
        elif was is None or was.chance is None:
            return _chance(after, roll)
        elif roll.chance < _IN_REACH and roll is after.plot and roll.mean > was.mean:
            return f"{_chance(after, roll)}, up from {was.mean:.0f}"
        elif roll.chance > was.chance + 0.005:
            return f"{_chance(after, roll)}, up from {percent(was.chance)}"
    return ""
