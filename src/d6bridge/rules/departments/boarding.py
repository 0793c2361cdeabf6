"""Boarding (section 13). Losses are counted in twentieths of a side, so that any size of ship takes as long."""

from collections.abc import Sequence

from msgspec.structs import replace

from d6bridge.dice.code import ONE_DIE, Code
from d6bridge.dice.pool import DIFFICULT, Pool
from d6bridge.errors import Forbidden
from d6bridge.rules.actions import RuleBoarding
from d6bridge.rules.context import StepContext
from d6bridge.rules.damage.condition import cannot_move, is_crippled
from d6bridge.rules.departments.params import ENEMY_SHIP
from d6bridge.rules.facts.adventure import Boarded, BoardingFought
from d6bridge.rules.facts.departments import Attempted
from d6bridge.rules.facts.turn import Ruled
from d6bridge.rules.geometry import distance, within
from d6bridge.rules.hindsight import told_by
from d6bridge.rules.order_rules import OrderRule, Wording
from d6bridge.rules.orders import Order, Team
from d6bridge.rules.pending import RollNote
from d6bridge.rules.plan_check import PlanCheck
from d6bridge.rules.procedures.status import change_status, reveal
from d6bridge.rules.procedures.teams import roll_team
from d6bridge.rules.state import Battle, Boarding
from d6bridge.rules.stations import LEADERS
from d6bridge.rules.units import FULL_STRENGTH, Ship, can_target

BOARDING_RANGE = 3
CREW, SOLDIER, HERO = 0.25, 1, 3
LEAD_DIFFICULTY = DIFFICULT
MOST_LOST = 12  # in one round, so that the fight takes two at least
LAST_ROUND = 4


def crew_heads(ship: Ship) -> int:
    """A sheet that does not say has a hand for each metre of a capital ship's length."""
    sheet = ship.sheet
    if sheet.complement is not None:
        return sheet.complement
    return len(ship.crew.people) or round(sheet.length_m or 100)


def boarding_strength(ship: Ship, team: Team | None) -> float:
    """The troops go across or, with none, half of the crew."""
    sent = (ship.sheet.troops or 0) * SOLDIER or crew_heads(ship) // 2 * CREW
    return sent + HERO * (len(team.members) if team else 0)


def defending_strength(ship: Ship, boardings: Sequence[Boarding]) -> float:
    """Everyone who is aboard: not a party that is away in one of the `boardings`, nor those who fell before."""
    everyone = crew_heads(ship) * CREW + (ship.sheet.troops or 0) * SOLDIER + len(ship.aboard) * HERO
    fallen = boarding_strength(ship, None) * (1 - ship.boarders_left / FULL_STRENGTH)
    return max(CREW, everyone - next((away.strength[0] for away in boardings if away.ship == ship.name), fallen))


def boarding_of(
    ship: Ship, target: Ship, team: Team | None, boardings: Sequence[Boarding], well_led: bool = False
) -> Boarding:
    strength = boarding_strength(ship, team), defending_strength(target, boardings)
    return Boarding(ship.name, ship.side, target.name, strength, (ship.boarders_left, FULL_STRENGTH), well_led)


def loss_pools(boarding: Boarding) -> tuple[Pool, Pool]:
    """What the boarders roll for the defenders' losses, and the defenders for the boarders'."""
    usual = Pool.of((("boarding", Code(2)),))
    return usual.plus("well led", ONE_DIE) if boarding.well_led else usual, usual


def after_round(boarding: Boarding, boarders_roll: int, defenders_roll: int) -> Boarding:
    """A side loses the enemy's roll, times the enemy's strength over its own."""
    ours, theirs = (strength * left for strength, left in zip(boarding.strength, boarding.left, strict=True))
    lost = (defenders_roll * theirs / ours, boarders_roll * ours / theirs)
    boarders, defenders = (
        max(0, left - round(min(MOST_LOST, loss))) for left, loss in zip(boarding.left, lost, strict=True)
    )
    return replace(boarding, left=(boarders, defenders), rounds=boarding.rounds + 1)


def boarders_won(boarding: Boarding) -> bool | None:
    """None while the fight goes on. After the last round the stronger side has it, and a tie is the defenders'."""
    if all(boarding.left) and boarding.rounds < LAST_ROUND:
        return None
    return boarding.strength[0] * boarding.left[0] > boarding.strength[1] * boarding.left[1]


def boarding_obstacle(battle: Battle, ship: Ship, target: Ship) -> str | None:
    if not within(distance(ship, target), BOARDING_RANGE):
        return f"It must end its move within {BOARDING_RANGE} of {target.name} (rule 13.1)."
    if not (cannot_move(target) or is_crippled(target)):
        return f"{target.name} can still move (rule 13.1)."
    if battle.boarding_aboard(target.name):
        return f"{target.name} is being boarded already."
    if battle.boarding_aboard(ship.name):
        return f"{ship.name} needs everyone to repel boarders (rule 13.1)."
    return None


def can_board(battle: Battle, ship: Ship) -> bool:
    has_people = boarding_strength(ship, None) > 0 or bool(ship.aboard)
    is_busy = any(ship.name in (other.ship, other.target) for other in battle.boardings)
    return has_people and ship.boarders_left > 0 and not is_busy


def _board(context: StepContext, ship: Ship) -> None:
    battle, [order], team = context.battle, ship.budget.given["board"], ship.plan.team_for("board")
    target, station = battle.ship(str(order.target)), ship.crew.in_command
    if not can_target(ship, target):
        return
    if objection := boarding_obstacle(battle, ship, target):
        context.emit_private(Attempted(ship.name, order, False, objection), station, ship, target)
        return
    if ship.hidden:
        reveal(context, ship)
    led = team and roll_team(context, "boarding", "Boarding", ship, station, team, Pool(0, 0), LEAD_DIFFICULTY)
    boarding = boarding_of(ship, target, team, battle.boardings, bool(led and led.reaches(LEAD_DIFFICULTY)))
    battle.boardings += (replace(boarding, at_table=context.step.boardings_at_table),)
    target.hold()
    context.emit(Boarded(ship.name, target.name, *boarding.strength, boarding.well_led), ship, target, station=station)


def fight_aboard(context: StepContext, target: Ship) -> None:
    """One round, at the end of the turn."""
    boarding = _aboard(context.battle, target.name)
    ship = context.battle.ships[boarding.ship]
    if boarding.at_table:
        return
    note = RollNote(f"The fight aboard {target.name}")
    rolls = [
        context.roll("boarding", "Boarding action", side, side.crew.in_command, pool, note=note).total
        for side, pool in zip((ship, target), loss_pools(boarding), strict=True)
    ]
    boarding = after_round(boarding, rolls[0], rolls[1])
    _settle(context, boarding, boarders_won(boarding))


def rule_boarding(context: StepContext, action: RuleBoarding) -> None:
    boarding = _aboard(context.battle, action.ship)
    context.emit(Ruled(action), context.battle.ship(action.ship))
    if action.outcome in ("boarders", "defenders"):
        _settle(context, boarding, action.outcome == "boarders")
    else:
        _keep(context.battle, action.ship, replace(boarding, at_table=action.outcome == "at_table"))


def _aboard(battle: Battle, name: str) -> Boarding:
    if boarding := battle.boarding_aboard(name):
        return boarding
    raise Forbidden(f"Nobody is boarding {name}.")


def _keep(battle: Battle, target: str, boarding: Boarding | None) -> None:
    kept = (boarding if other.target == target else other for other in battle.boardings)
    battle.boardings = tuple(filter(None, kept))


def _settle(context: StepContext, boarding: Boarding, won: bool | None) -> None:
    battle = context.battle
    ship, target = battle.ships[boarding.ship], battle.ships[boarding.target]
    _keep(battle, target.name, boarding if won is None else None)
    ship.boarders_left = 0 if won is False else max(boarding.left[0], 1)
    fact = BoardingFought(
        ship.name, target.name, boarding.left[0] / FULL_STRENGTH, boarding.left[1] / FULL_STRENGTH, won
    )
    context.emit(fact, ship, target, station=ship.crew.in_command)
    target.held = won is None
    if won:
        change_status(context, target, "captured")
        target.captured_from, target.side = target.captured_from or target.side, boarding.side
        target.home = None


def _check(plan: PlanCheck, _: Order) -> str | None:
    if not can_board(plan.battle, plan.ship) or not boarding_strength(plan.ship, plan.plan.team_for("board")):
        return "The ship has no boarders to send (rule 13.1)."
    return None


def _wording(_: Battle, __: Ship, order: Order) -> Wording:
    return Wording(f"board {order.target}", "sends our boarders across after the move", aim="to take it")


ORDERS = (
    OrderRule(
        "board",
        "Board",
        f"Sends boarders to take an enemy that cannot move, if you end your move within {BOARDING_RANGE} of it.",
        who=LEADERS,
        seats=("pilot",),
        step="boarding",
        resolve=_board,
        params=(ENEMY_SHIP,),
        once="a ship sends one boarding party (rule 13.1)",
        applies=can_board,
        check=_check,
        tells=told_by(Boarded),
        wording=_wording,
    ),
)
