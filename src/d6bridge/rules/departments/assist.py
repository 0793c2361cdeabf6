"""The order to assist a roll (3.6). `crews.assists` hands the pips out."""

from d6bridge.rules.crews.ledger import Ledger
from d6bridge.rules.damage.part_names import system_of
from d6bridge.rules.departments.params import not_asked
from d6bridge.rules.facts.departments import Attempted, Repaired
from d6bridge.rules.hindsight import Hindsight, Outcome
from d6bridge.rules.order_rules import Choice, Giver, OrderRule, Param, Question, Wording
from d6bridge.rules.orders import Order
from d6bridge.rules.plan_check import PlanCheck, check_battery, not_among
from d6bridge.rules.pools.assists import Assists
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import ASSISTS, OFFICERS, ROLL_AIMS, acting_for, spoken
from d6bridge.rules.units import Ship, names


def _check_bridge(ledger: Ledger, order: Order) -> str | None:
    assert order.roll
    helpers = [
        officer
        for officer in acting_for(order.by, ledger.charge)
        if (systems := ASSISTS[officer].get(order.roll)) is not None
        and (not systems or order.system is None or order.system in systems)
    ]
    if not helpers:
        return "that roll belongs to another department (rule 3.6)"
    if order.roll in ("transfer", "repair") and "engineering" not in ledger.commanded:
        return "there is no such roll unless engineering is commanded (rule 3.6)"
    if order.roll == "overload" and helpers == ["engineering"] and not ledger.given["take_over_overload"]:
        return "engineering must first take over the overload rolls (rule 3.6)"
    return None


def _check(plan: PlanCheck, order: Order) -> str | None:
    officers = acting_for(order.by, plan.budget.charge)
    if order.system and order.roll not in ("transfer", "repair"):
        return "Only an assist to a transfer or a repair names a system (rule 3.6)."
    if order.battery and (order.squadron or order.roll != "to_hit" or "gunnery" not in officers):
        return "Only gunnery's assist to a to-hit roll names a battery (rule 3.6)."
    if order.battery:
        return check_battery(plan.ship, order.battery)
    if order.squadron and ("wing" not in officers or order.roll not in ASSISTS["wing"]):
        return "Only the wing's assist to a to-hit or evasion roll names a squadron (rule 3.6)."
    return order.squadron and not_among("squadron", order.squadron, names(plan.battle.wing(plan.ship)))


def _ask_roll(giver: Giver) -> list[Question]:
    officers = acting_for(giver.station, giver.budget.charge)
    rolls = dict.fromkeys(roll for officer in officers for roll in ASSISTS[officer])
    return [Question("Roll", [Choice(spoken(roll).capitalize(), {"roll": roll}) for roll in rolls])]


def _words(order: Order) -> str:
    of = order.system or order.battery or order.squadron
    return f"assist {spoken(str(order.roll)).replace('to hit', 'to-hit')}{f' ({of})' if of else ''}"


def _outcome(turn: Hindsight, order: Order) -> Outcome:
    assert order.roll
    assists = Assists(turn.ship, order.roll)
    for event, rolled in turn.rolls_with("assist"):
        fact, unit = event.fact, getattr(event.fact, "unit", None)
        parts = (*fact.order.take, *fact.order.give) if isinstance(fact, Attempted) else ()
        systems = set(map(system_of, [fact.part] if isinstance(fact, Repaired) else parts))
        guns = (getattr(fact, "battery", None), None) if unit == turn.ship.name else (None, unit)
        if rolled.kind == order.roll and assists.fits(order, systems, *guns):
            return Outcome(True, f"added a pip to a roll of {rolled.roll.total}")
    return Outcome(False, "there was no such roll to assist")


def _wording(_: Battle, __: Ship, order: Order) -> Wording:
    assert order.roll
    whose = f"{order.squadron}'s" if order.squadron else "the"
    roll = {"to_hit": "aim", "brace": "angling", "punch_through": "punch-through"}.get(order.roll, spoken(order.roll))
    purpose = "it keeps our locks and our squadrons' orders through their jamming" * (order.roll == "punch_through")
    aim = ROLL_AIMS.get(order.roll, "to succeed")
    return Wording(
        f"add a pip to {whose} {roll} roll", purpose or f"adds 1 to {whose} {roll} roll for each spare die", aim=aim
    )


ORDERS = (
    OrderRule(
        "assist",
        "Assist",
        "+1 pip to one roll. Assists add up.",
        who=OFFICERS,
        step="all turn",
        params=(Param(("roll",), _ask_roll), not_asked("system", "battery", "squadron")),
        required=(("roll", "the roll that gets the pip"),),
        check=_check,
        check_bridge=_check_bridge,
        was_ordered=lambda ledger, order: order.roll == "scan" and bool(ledger.given["order_scan"]),
        words=_words,
        outcome=_outcome,
        variants={"decipher": "ciphers", "punch_through": "jamming"},
        wording=_wording,
    ),
)
