"""Several players, and the advisor for the empty stations, making one ship's plan together."""

from collections.abc import Collection
from functools import reduce
from itertools import chain

from msgspec.structs import replace

from d6bridge.advice.advisor import complete, with_support
from d6bridge.rules.crews.bridge import Bridge
from d6bridge.rules.crews.budget import command_budget, legal_orders, without
from d6bridge.rules.crews.standing_orders import with_standing_orders
from d6bridge.rules.departments.power import rerouted
from d6bridge.rules.legality import legal_plan, problems, spent_already
from d6bridge.rules.orders import NO_PLAN, Order, Plan, Team
from d6bridge.rules.space.paths import top_speed
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station
from d6bridge.rules.units import Ship, can_target
from d6bridge.table.battle.game import Draft, Game


def draft_of(game: Game, ship: str) -> Draft:
    """The ship's draft as it now stands, with nothing illegal in it. A turn opens with the standing orders."""
    turn, known = game.battle.turn, game.known(ship)
    own, draft = known.ships[ship], game.drafts.get(ship) or Draft(0, NO_PLAN)
    if is_new := draft.turn != turn:
        draft = Draft(turn, replace(draft.plan, orders=with_standing_orders(own.crew), teams=(), turn=0), draft.shots)
    plan = draft.plan
    if own.declared:
        plan = replace(plan, orders=without(spent_already(known, own), plan.orders) + plan.orders)
    plan = made_legal(known, own, plan)
    return replace(draft, plan=plan) if is_new else _given_back(known, own, _holding(draft, plan))


def _given_back(known: Battle, own: Ship, draft: Draft) -> Draft:
    """With the pilot's own speed and the gunner's own target, as far as they are possible again."""
    if speed := draft.held_speed:
        most = min(speed, planned_top_speed(own, draft.plan))
        draft = replace(draft, plan=replace(draft.plan, speed=most), held_speed=speed if most < speed else None)
    if (target := known.find(draft.held_target)) and can_target(own, target):
        plan = made_legal(known, own, replace(draft.plan, target=target.name))
        draft = replace(_holding(draft, plan), held_target=None)
    return draft


def made_legal(known: Battle, own: Ship, plan: Plan) -> Plan:
    """A ship that can no longer make its speed goes as fast as it can, where trimming alone would stop it."""
    legal = legal_plan(known, own, plan)
    if legal.speed == plan.speed:
        return legal
    return replace(legal, speed=min(plan.speed, planned_top_speed(own, legal)))


def planned_top_speed(own: Ship, plan: Plan) -> float:
    """With the power that a legal plan moves."""
    transfers = command_budget(own.crew, plan.orders).given["transfer"]
    return top_speed(reduce(rerouted, transfers, own))


def moment(game: Game, ship: str) -> str:
    """Changes when the empty stations should think again: each turn, once the slots are known, and when it is due."""
    battle = game.battle
    return f"{battle.turn} {game.position if game.is_due(ship) else battle.phase == 'declare'}"


def filled(game: Game, ship: str, draft: Draft, rethink: Collection[Station] = ()) -> Game:
    """The game with this draft, the advisor having chosen for the empty stations and those to `rethink`."""
    players, known = set(game.crew(ship)), game.known(ship)
    fixed = players - set(rethink)
    shots = draft.shots if "gunnery" in fixed else {}
    if (own := known.ships[ship]).mounts:  # each shot is an action, so nobody fires without having chosen to
        shots = {weapon.name: 0 for weapon in own.sheet.weapon}
    teams = tuple(team for team in draft.plan.teams if seat_for(own, team.station) in players)
    plan = complete(known, ship, replace(draft.plan, shots=shots, teams=teams), fixed, game.crew(ship), draft.asks)
    orders = tuple(order for order in (*draft.plan.orders, *draft.held) if order.by in fixed)
    teams += tuple(team for team in draft.held_teams if team.station in fixed)
    if (restored := _restored(known, ship, plan, orders, teams, fixed)) != plan:
        plan = complete(known, ship, replace(restored, shots=shots), fixed, game.crew(ship), draft.asks)
    draft = replace(
        draft,
        plan=plan,
        shots=shots,
        ready=tuple(station for station in draft.ready if station not in rethink),
        decided=tuple(sorted({*draft.decided, *rethink})),
        filled_at=moment(game, ship),
        as_left={},
        held=without(orders, plan.orders),
        held_teams=tuple(team for team in teams if team not in plan.teams),
        held_speed=draft.held_speed if "pilot" in fixed else None,
        held_target=draft.held_target if "gunnery" in fixed or (own.mounts and fixed) else None,
    )
    return game.with_draft(ship, draft)


def _restored(
    known: Battle, ship: str, plan: Plan, orders: tuple[Order, ...], teams: tuple[Team, ...], fixed: Collection[Station]
) -> Plan:
    """The plan with as many of these orders and teams as are legal. One that goes back may let another follow."""
    tries = chain(
        (with_order(known, ship, plan, order, fixed) for order in without(orders, plan.orders)),
        (replace(plan, teams=(*plan.teams, team)) for team in teams if team not in plan.teams),
    )
    fuller = next((tried for tried in tries if not problems(known, known.ships[ship], tried)), None)
    return _restored(known, ship, fuller, orders, teams, fixed) if fuller else plan


def _holding(draft: Draft, plan: Plan, editors: Collection[Station] = ()) -> Draft:
    """The draft with this plan, holding what the plan has lost, except for the station that made the change."""
    orders = (*draft.held, *without(draft.plan.orders, plan.orders))
    teams = (*draft.held_teams, *(team for team in draft.plan.teams if team not in plan.teams))
    slowed, lost_target = plan.speed < draft.plan.speed and "pilot" not in editors, not (plan.target or editors)
    return replace(
        draft,
        plan=plan,
        held_speed=draft.held_speed or (draft.plan.speed if slowed else None),
        held_target=draft.held_target or (draft.plan.target if lost_target else None),
        held=tuple(order for order in orders if order.by not in editors),
        held_teams=tuple(team for team in teams if team.station not in editors),
    )


def seats_with(own: Ship, station: Station) -> tuple[Station, ...]:
    """A station and, on a small craft, the other seats of the person in it."""
    return own.crew.seats_with(station)


def seat_for(own: Ship, station: Station) -> Station:
    """A small craft's pilot does whatever has no seat."""
    return own.crew.seat_for(station)


def stations_playing(own: Ship, character: str) -> list[Station]:
    """Someone who holds no station is played by whoever can put them on a team."""
    return [post for post, officer in own.officers.items() if officer == character] or ["gunnery", "engineering"]


def awaits_command(own: Ship, plan: Plan, station: Station) -> bool:
    """Whether a station can do next to nothing until the captain commands it."""
    return station in command_budget(own.crew, plan.orders).awaiting


def plan_at(known: Battle, own: Ship, draft: Draft, station: Station) -> Plan:
    """The plan that a station works on. For one that awaits a command, it has that command and what is held."""
    plan, chief = draft.plan, own.bridge.in_command
    if not awaits_command(own, plan, station):
        return plan
    orders = plan.orders
    if command_budget(own.bridge, orders).left[chief] < 1:
        orders = without(orders, [order for order in orders if order.by == chief][-1:])
    orders += (Order(chief, "command", station), *(order for order in draft.held if order.by == station))
    teams = plan.teams + tuple(team for team in draft.held_teams if team.station == station)
    return made_legal(known, own, replace(plan, orders=orders, teams=teams))


def with_plan_at(own: Ship, draft: Draft, station: Station, plan: Plan) -> Draft:
    """The draft once a station has changed the plan that `plan_at` gave it."""
    if not awaits_command(own, draft.plan, station):
        return _holding(draft, plan, seats_with(own, station))
    orders = tuple(order for order in draft.plan.orders if order.by != station)
    draft = _holding(draft, replace(plan, orders=orders, teams=draft.plan.teams, speed=draft.plan.speed), [station])
    return replace(
        draft,
        held=draft.held + tuple(order for order in plan.orders if order.by == station),
        held_teams=draft.held_teams + tuple(team for team in plan.teams if team.station == station),
    )


def opened(own: Ship, draft: Draft, stations: Collection[Station], speed: float) -> Draft:
    """The draft with these stations as a turn opens. A new pilot goes straight on, at the `speed` that the ship has."""
    orders = tuple(order for order in draft.plan.orders if order.by not in stations)
    if own.crew.in_command in stations:  # what lapses with the captain's old orders must not stand in the way
        legal = legal_orders(own.crew, orders)
        orders = with_standing_orders(own.crew, legal) + without(orders, legal)
    plan = replace(draft.plan, orders=orders)
    if "pilot" in stations:
        plan, draft = replace(plan, turn=0, speed=speed), replace(draft, held_speed=None)
    return replace(draft, plan=plan, decided=tuple(station for station in draft.decided if station not in stations))


def with_order(known: Battle, ship: str, plan: Plan, order: Order, players: Collection[Station]) -> Plan:
    """The plan with a player's order in it. Automatic stations keep only the support that they give, and give way."""

    def stays(other: Order) -> bool:
        if other.by in players:
            return True
        if other.do == "plot_jump":  # a jump counts on it
            return order.do != "plot_jump" and any(given.do == "jump" for given in (*plan.orders, order))
        displaced = order.do == "command" and other.to == order.to and (other.do == "command" or other.by != "captain")
        return other.do in ("command", "boost", "order_scan", "order_coordination") and not displaced

    plan = with_support(known, ship, replace(plan, orders=(*filter(stays, plan.orders), order)), players)
    if order.do == "transfer":  # the ship slows to what its engines are left with
        plan = replace(plan, speed=min(plan.speed, planned_top_speed(known.ships[ship], plan)))
    bridge = known.ships[ship].bridge
    if order.do == "coordinate_fire" and bridge.in_command not in players:
        return replace(plan, orders=_with_comms_commanded(bridge, plan.orders, players))
    return plan


def _with_comms_commanded(bridge: Bridge, orders: tuple[Order, ...], players: Collection[Station]) -> tuple[Order, ...]:
    """An automatic captain finds a die for the comms that joint fire needs, from an order that no player relies on."""
    command = Order(bridge.in_command, "command", "comms")
    spare = (
        order for order in orders if order.by == command.by and not (order.do == "command" and order.to in players)
    )
    tries = (orders, (command, *orders), *((command, *without(orders, [order])) for order in spare))
    return next((tried for tried in tries if not command_budget(bridge, tried).problems), orders)


def waiting_for(game: Game, ship: str) -> list[Station]:
    """The players' stations that are not yet ready. A disabled one holds nobody up."""
    draft, disabled = game.drafts.get(ship), game.battle.ships[ship].crew.disabled
    ready = draft.ready if draft and draft.turn == game.battle.turn else ()
    waiting = [station for station in game.crew(ship) if station not in ready]
    return [station for station in waiting if station not in disabled] if ready else waiting
