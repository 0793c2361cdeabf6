"""Each officer: where their dice went, what else those could buy, and what their department would roll."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Pool
from d6bridge.errors import Forbidden
from d6bridge.rules.calls import RollName
from d6bridge.rules.crews.bridge import duty_boost
from d6bridge.rules.crews.budget import without
from d6bridge.rules.facts.lone_bridge import order_words
from d6bridge.rules.lone_bridge.orders import orders_of, with_orders
from d6bridge.rules.lone_bridge.rolls import DUTIES, duties_of, objection, prospect
from d6bridge.rules.orders import ORDER_FORMS, Order
from d6bridge.rules.stations import ASSISTS, ESSENTIAL, LEADERS, STATIONS, Station, acting_for, spoken
from d6bridge.rules.units import Ship
from d6bridge.table.battle.game import Game
from d6bridge.table.lone_bridge.calling import fresh_call
from d6bridge.table.lone_bridge.dispatch import notes_of

# The source's other actions. One that only pays for a roll is given with the roll, unless it has something to say.
OTHER_ORDERS = (
    "detail", "coordinate_fire", "order_scan", "order_coordination", "link", "coordinate", "transfer", "repair",
    "mission", "evade", "take_over_overload",
)  # fmt: skip
IDLE: dict[Station, str] = {
    "first_officer": "can do nothing",
    "sensors": "scans only when ordered to",
    "comms": "links and coordinates only when ordered to",
    "engineering": "no repairs, and no power is rerouted",
    "wing": "the fighters are not coordinated with the ship",
}


class Offer(Struct, frozen=True):
    """An order to give or, once it is `given`, to take back. `closed` says why that cannot be done."""

    label: str
    order: Order
    given: bool = False
    closed: str | None = None
    asked: bool = False


class RollOffer(Struct, frozen=True):
    """One that `costs` takes a die of the officer's when it is made. `assist` puts another pip on it."""

    roll: RollName
    title: str
    pool: Pool
    damage: Pool | None
    costs: bool
    closed: str | None
    assist: Offer | None


class Spending(Struct, frozen=True):
    """So many equal orders. One that a roll has `used` cannot be taken back."""

    order: Order
    words: str
    times: int
    used: bool


class OfficerView(Struct, frozen=True):
    """`grants` is what each leader can give this officer, and `rolls_at` what their department's rolls gain or lose."""

    station: Station
    name: str | None
    points: int | None
    player: str | None
    ready: bool
    command: Code
    dice: int
    tried: int
    spare: int
    keeps: int
    disabled: bool
    in_command: bool
    commanded_by: Station | None
    standing: str
    rolls_at: Code
    spending: list[Spending]
    held: list[Spending]
    grants: dict[Station, list[Offer]]
    rolls: list[RollOffer]
    assists: list[Offer]
    orders: list[Offer]


def officer_view(game: Game, ship: Ship, station: Station, player: str | None) -> OfficerView:
    bridge, budget, turn = ship.bridge, ship.budget, game.battle.bridges[ship.name]
    name, own = ship.officers.get(station), Counter(orders_of(ship.plan.orders, station))
    commander = next((order.by for order in budget.given["command"] if order.to == station), None)
    held = Counter(order for order in orders_of(turn.held, station) if order.to not in ESSENTIAL)
    rolls = _rolls(game, ship, station)
    beside_rolls = {roll.assist.order for roll in rolls if roll.assist}
    return OfficerView(
        station=station,
        name=name,
        points=ship.free_points(name) if name in ship.aboard and name else None,
        player=player,
        ready=station in notes_of(game, ship.name).ready,
        command=bridge.command(station),
        dice=budget.dice[station] + bridge.tried.count(station),
        tried=bridge.tried.count(station),
        spare=budget.spare[station],
        keeps=min(bridge.keeps(station), budget.dice[station]),
        disabled=station in bridge.disabled,
        in_command=station == bridge.in_command,
        commanded_by=commander,
        standing=_standing(ship, station, commander),
        rolls_at=sum((code for _, code in budget.duty.get(station, ())), Code()),
        spending=[Spending(o, _words(ship, o), times, turn.spent.count(o) >= times) for o, times in own.items()],
        held=[Spending(o, _words(ship, o), times, False) for o, times in held.items()],
        grants={leader: _grants(game, ship, leader, station) for leader in LEADERS},
        rolls=rolls,
        assists=[offer for offer in _assists(game, ship, station) if offer.order not in beside_rolls],
        orders=_orders(game, ship, station),
    )


def _standing(ship: Ship, station: Station, commander: Station | None) -> str:
    if station in ship.bridge.disabled:
        return f"Disabled{': the crew rolls at -1D' * (station in ESSENTIAL)}"
    if station == ship.bridge.in_command:
        return "In command"
    if commander:
        return f"Commanded by the {spoken(commander)}"
    return f"Not commanded: {IDLE.get(station, '-1D on every roll')}"


def _words(ship: Ship, order: Order) -> str:
    """What a die bought, for someone who has not read the rules."""
    if order.do == "boost" and order.to:
        gain = duty_boost(ship.bridge, order.by).signed if order.skill == "duty" else "an extra die"
        return order_words(order).replace(str(order), f"{gain} to {spoken(order.to)}", 1)
    if order.do == "assist":
        return order_words(order).replace("assist to-hit", "+1 to hit", 1).replace("assist", "+1 on", 1)
    return order_words(order)


def _offer(game: Game, ship: Ship, label: str, order: Order, given: bool = False) -> Offer:
    own = orders_of(ship.plan.orders, order.by)
    try:
        with_orders(ship, game.battle.bridges[ship.name], order.by, without(own, [order]) if given else (*own, order))
    except Forbidden as refusal:
        return Offer(label, order, given, str(refusal))
    return Offer(label, order, given)


def _grants(game: Game, ship: Ship, leader: Station, station: Station) -> list[Offer]:
    """A first officer boosts only those in their charge."""
    bridge, budget, asks = ship.bridge, ship.budget, notes_of(game, ship.name).asks
    if STATIONS.index(station) <= STATIONS.index(leader) or {leader, station} & set(bridge.disabled):
        return []
    command, boost = Order(leader, "command", station), Order(leader, "boost", station)
    wanted = [("Command", command)] if leader == "first_officer" or station not in budget.charge else []
    if leader == bridge.in_command or station in budget.charge:
        wanted += [(duty_boost(bridge, leader).signed, boost)] * (station != "first_officer")
        wanted += [("Extra die", replace(boost, skill="command"))]
    offers = []
    for label, order in wanted:
        given = next((other for other in ship.plan.orders if replace(other, note="") == order), None)
        is_met = given or (order is command and station in budget.commanded)
        offer = _offer(game, ship, label, given or order, bool(given))
        offers.append(replace(offer, asked=order in asks and not is_met))
        if given and order is not command and bridge.settings.stack_boosts:
            offers.append(_offer(game, ship, f"{label} again", order))
    return offers


def _rolls(game: Game, ship: Ship, station: Station) -> list[RollOffer]:
    offers = []
    for roll, duty in duties_of(ship, station).items():
        call = fresh_call(game, ship, station, roll)
        now, closed = prospect(game.battle, ship, call), objection(game.battle, ship, call)
        kind = next((kind for kind in ASSISTS.get(station, ()) if kind == roll), None)
        assist = _offer(game, ship, "+1", Order(station, "assist", roll=kind)) if kind else None
        title = f"{duty.title} {call.battery}" if call.battery and station == "gunnery" else duty.title
        offers.append(RollOffer(roll, title, now.first_pool, now.damage, bool(now.buys), closed, assist))
    return offers


def _assists(game: Game, ship: Ship, station: Station) -> list[Offer]:
    if station == ship.bridge.in_command:
        return []
    offers: dict[Order, Offer] = {}
    for officer in acting_for(station, ship.budget.charge):
        for kind, systems in ASSISTS.get(officer, {}).items():
            is_engineers = kind in ("transfer", "repair") and officer != "engineering"
            if is_engineers:
                label = f"on {DUTIES['engineering'][kind].title.lower()} ({' or '.join(systems)})"
            elif duty := duties_of(ship, officer).get(kind):
                label = "to hit" if (officer, kind) == ("gunnery", "to_hit") else f"on {duty.title.lower()}"
            else:
                continue
            # A first officer's pip is the ship's, unless it names a squadron (3.6).
            squadron = "fighters" if officer == "wing" and station != "wing" else None
            order = Order(station, "assist", roll=kind, squadron=squadron)
            offers[order] = offers.get(order) or _offer(game, ship, f"+1 {label}", order)
    return list(offers.values())


def _orders(game: Game, ship: Ship, station: Station) -> list[Offer]:
    role = "captain" if station == ship.bridge.in_command else station
    return [
        _offer(game, ship, form.title, Order(station, kind))
        for kind in OTHER_ORDERS
        if (form := ORDER_FORMS[kind]).is_open_to(role, ship.budget.charge)
        if kind != "take_over_overload" or "shields" in ship.bridge.disabled
    ]
