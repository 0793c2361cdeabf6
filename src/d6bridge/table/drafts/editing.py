"""What each edit does to a ship's draft."""

from collections.abc import Collection

from msgspec.structs import replace

from d6bridge.advice.captains.intent import AllyRequest
from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.crews.budget import command_budget, without
from d6bridge.rules.crews.standing_orders import is_standing, making_way
from d6bridge.rules.departments.hyperspace import plot_needed
from d6bridge.rules.geometry import Pose, bearing, distance
from d6bridge.rules.legality import problems, spent_already
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station, spoken
from d6bridge.rules.units import Ship
from d6bridge.table import commands
from d6bridge.table.battle.game import Draft, Game
from d6bridge.table.drafts import edits
from d6bridge.table.drafts.drafting import (
    draft_of,
    filled,
    made_legal,
    plan_at,
    planned_top_speed,
    seat_for,
    seats_with,
    with_order,
    with_plan_at,
)
from d6bridge.table.drafts.edits import Edit
from d6bridge.table.people import NotYours


def station_for(own: Ship, edit: Edit) -> Station:
    """Whose business an edit is."""
    return seat_for(own, _department(edit))


def _department(edit: Edit) -> Station:
    match edit:
        case edits.AddOrder() | edits.DropOrder():
            return edit.order.by
        case edits.SetOrders() | edits.Ask() | edits.AskAlly():
            return edit.station
        case edits.AddTeam() | edits.DropTeam():
            return edit.team.station
        case edits.SetCourse() | edits.SteerTo():
            return "pilot"
        case edits.SetTarget() | edits.SetShots():
            return "gunnery"
        case edits.SetRepair() | edits.MovePower():
            return "engineering"
        case edits.SetJointFire():
            return "comms"


def edited(game: Game, edit: Edit) -> Game:
    """An officer who is not yet commanded may get on with their orders, which are held until they are."""
    if isinstance(edit, edits.Ask):
        return _asked(game, edit)
    if isinstance(edit, edits.AskAlly):
        return _asked_ally(game, edit)
    ship, known = edit.ship, game.known(edit.ship)
    own, draft = known.ships[ship], draft_of(game, ship)
    if isinstance(edit, edits.AddOrder) and edit.order in draft.plan.orders and is_standing(own.crew, edit.order):
        return game
    station = station_for(own, edit)
    plan, shots = _changed(known, replace(draft, plan=plan_at(known, own, draft, station)), edit, game.crew(ship))
    early = _early_jump(own, plan) if isinstance(edit, edits.SetOrders) else ()
    plan = replace(plan, orders=without(plan.orders, early))
    if found := problems(known, own, plan):
        raise Forbidden(*found)
    draft = with_plan_at(own, draft, station, plan)
    draft = replace(draft, held=draft.held + early)
    if isinstance(edit, edits.SteerTo) or getattr(edit, "speed", None) is not None:
        draft = replace(draft, held_speed=None)
    if getattr(edit, "target", None):
        draft = replace(draft, held_target=None)
    ready = tuple(other for other in draft.ready if other not in seats_with(own, station))
    draft = replace(draft, shots=shots, ready=ready, decided=(*draft.decided, *seats_with(own, station)))
    if isinstance(edit, edits.SetOrders) and edit.shots is not None:
        # Where a play's shots are just the best number, they go on following the course. Held fire stays held.
        best = filled(game, ship, replace(draft, shots={})).drafts[ship].plan.shots
        draft = replace(draft, shots={name: n for name, n in edit.shots.items() if not n or n != best.get(name)})
    return filled(game, ship, draft)


def _early_jump(own: Ship, plan: Plan) -> tuple[Order, ...]:
    """A play's jump may count on a plot that another player has yet to order, and is held until they do."""
    is_plotted = own.jump_plot >= plot_needed(own) or any(order.do == "plot_jump" for order in plan.orders)
    return tuple(order for order in plan.orders if order.do == "jump" and not is_plotted)


def _changed(known: Battle, draft: Draft, edit: Edit, players: Collection[Station]) -> tuple[Plan, dict[str, int]]:
    """The plan after an edit, and the shots that the gunner has chosen."""
    own, plan, shots = known.ships[edit.ship], draft.plan, draft.shots
    match edit:
        case edits.AddOrder():
            plan = _with_given(known, own, plan, edit.order, players)
        case edits.DropOrder():
            orders = without(plan.orders, [edit.order])
            if without(spent_already(known, own), orders):
                raise Forbidden("That die is spent already, and stays spent (rule 4.3).")
            plan = made_legal(known, own, replace(plan, orders=orders))
        case edits.SetOrders():
            _require_own_part(own, edit)
            plan = with_orders(known, own, plan, edit, players)

        case edits.MovePower():
            plan = _with_power_moved(own, plan, edit)
            plan = replace(plan, speed=min(plan.speed, planned_top_speed(own, plan)))
        case edits.SetCourse():
            plan = replace(plan, **commands.changes_in(edit))
        case edits.SteerTo():
            point = Pose(edit.x, edit.y, 0)
            speed = min(round(distance(own, point)), planned_top_speed(own, plan))
            plan = replace(plan, turn=round(bearing(own, point)), speed=speed)
        case edits.SetTarget():
            spoilt = [o for o in plan.orders if o.do == "detail" and o.target == edit.target and not o.system]
            plan = replace(plan, target=edit.target, orders=without(plan.orders, spoilt))
        case edits.SetShots():
            shots = {weapon: number for weapon, number in shots.items() if weapon != edit.weapon}
            shots |= {} if edit.shots is None else {edit.weapon: edit.shots}
            plan = replace(plan, shots=shots)
        case edits.SetRepair():
            plan = replace(plan, repair=edit.part)
        case edits.SetJointFire():
            plan = replace(plan, joint_fire=edit.agree)
        case edits.AddTeam():
            orders = tuple(o for o in plan.orders if o.by in players or o.do in ("command", "boost") or not o.battery)
            plan = replace(plan, orders=orders, teams=(*plan.teams, edit.team))
        case edits.DropTeam():
            plan = replace(plan, teams=tuple(team for team in plan.teams if team != edit.team))
    return plan, shots


def _with_given(known: Battle, own: Ship, plan: Plan, order: Order, players: Collection[Station]) -> Plan:
    return with_order(known, own.name, replace(plan, orders=making_way(own.crew, plan.orders, order)), order, players)


def _require_own_part(own: Ship, edit: edits.SetOrders) -> None:
    """On a small craft, anyone who has a gun may name the main target."""
    seats = set(seats_with(own, edit.station))
    owners = {order.by for order in edit.orders} | {seat_for(own, team.station) for team in edit.teams or ()}
    setters = {edits.SET_BY[field] for field in edit.fields}
    if any(mount.seat in seats for mount in own.mounts):
        setters.discard("gunnery")
    if others := (owners | setters) - seats:
        raise NotYours(f"Part of that is for {spoken(min(others))} to decide, and not {spoken(edit.station)}.")


def with_orders(known: Battle, own: Ship, plan: Plan, edit: edits.SetOrders, players: Collection[Station]) -> Plan:
    """The plan with these in place of all that a station had ordered. It may not be legal."""
    seats = seats_with(own, edit.station)
    spent = without((order for order in spent_already(known, own) if order.by in seats), edit.orders)
    rest = replace(plan, orders=(*(order for order in plan.orders if order.by not in seats), *spent))
    if edit.teams is not None:
        rest = replace(rest, teams=tuple(team for team in plan.teams if seat_for(own, team.station) not in seats))
    plan = made_legal(known, own, rest)
    for order in without((*edit.orders, *spent), plan.orders):
        plan = _with_given(known, own, plan, order, players)
    return replace(plan, teams=plan.teams + (edit.teams or ()), **edit.fields)


def _with_power_moved(own: Ship, plan: Plan, edit: edits.MovePower) -> Plan:
    """A die that is moved back cancels its move. Another joins a transfer if that makes it no harder, or must."""
    transfers = [order for order in plan.orders if order.by == "engineering" and order.do == "transfer" and order.take]
    moves = {order: list(zip(order.take, order.give, strict=True)) for order in transfers}
    move, back = (edit.take, edit.give), (edit.give, edit.take)
    if old := next((order for order in transfers if back in moves[order]), None):
        moves[old].remove(back)
        wanted = moves[old]
    else:
        old = next((order for order in transfers if set(moves[order]) == {move}), None)
        if not old and transfers and not command_budget(own.crew, plan.orders).spare["engineering"]:
            old = transfers[-1]
        wanted = [*(moves[old] if old else ()), move]
    new = Order(
        "engineering", "transfer", take=tuple(take for take, _ in wanted), give=tuple(give for _, give in wanted)
    )
    return replace(plan, orders=without(plan.orders, filter(None, [old])) + (new,) * bool(wanted))


def _asked(game: Game, edit: edits.Ask) -> Game:
    draft, own = draft_of(game, edit.ship), game.battle.ships[edit.ship]
    order = edit.order_by(own.crew.in_command)
    if not own.has_station("captain") or edit.station == order.by:
        raise Forbidden("There is no captain over you to ask.")
    is_news = edit.asking and order not in (*draft.asks, *draft.plan.orders)  # a captain who was ready must hear it
    ready = tuple(station for station in draft.ready if not (is_news and station == order.by))
    asks = without(draft.asks, [order]) + (order,) * edit.asking
    return filled(game, edit.ship, replace(draft, asks=asks, ready=ready))


def _asked_ally(game: Game, edit: edits.AskAlly) -> Game:
    known = game.known(edit.ship)
    own = known.ships[edit.ship]
    if edit.station != own.crew.in_command:
        raise Forbidden("Only whoever is in command can ask that of an ally.")
    if edit.ally not in (allies := automatic_allies(game, edit.ship)):
        raise Unreadable(unknown("automatic ally", edit.ally, allies))
    if edit.attack and edit.attack not in (enemies := [enemy.name for enemy in known.enemies(own)]):
        raise Unreadable(unknown("enemy", edit.attack, enemies))
    request = AllyRequest(edit.attack, edit.ship if edit.keep_station else None)
    return game.with_seating(requests=game.seating.requests | {edit.ally: request})


def automatic_allies(game: Game, ship: str) -> list[str]:
    known = game.known(ship)
    return [friend.name for friend in known.friends(known.ships[ship]) if not game.crew(friend.name)]
