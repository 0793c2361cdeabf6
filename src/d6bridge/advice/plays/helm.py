"""Plays for whoever steers."""

from collections.abc import Iterator

from msgspec.structs import replace

from d6bridge.advice.captains.best.courses import CourseOption
from d6bridge.advice.captains.stakes import stakes_for
from d6bridge.advice.forecast import Forecast
from d6bridge.advice.plays import figures
from d6bridge.advice.plays.briefing import Briefing, Work
from d6bridge.advice.plays.cards import Card, Offer
from d6bridge.advice.plays.play import LONG_SHOT, MOST_PLAYS
from d6bridge.dice.odds import whole_percent
from d6bridge.rules.crews.budget import without
from d6bridge.rules.damage.condition import extra_power, speed_of
from d6bridge.rules.fire.evasion import can_evade, evasion_of
from d6bridge.rules.geometry import Placed, arc_towards, distance, within
from d6bridge.rules.orders import Order
from d6bridge.rules.space.paths import easy_course, is_stuck, maneuver_difficulty, planned_course, top_speed
from d6bridge.rules.units import Ship

_FACING = {"front": "face the enemy", "left": "left broadside", "right": "right broadside", "back": "stern guns on it"}
EVADING = "we evade"
FULL_EVASION = Order("pilot", "evade", mode="full")


def helm_offers(briefing: Briefing) -> Iterator[Offer]:
    """The best course; the same with more or less evading; and the best of each other kind of course."""
    plan, planner = briefing.suggestion("pilot").plan, briefing.planner
    situation, orders = briefing.situation(plan), tuple(order for order in plan.orders if order.by == "pilot")
    chosen, still = (planner.courses(situation, course)[0] for course in ((plan.turn, plan.speed), (0, 0)))
    nothing = still.worth + still.taken + briefing.work("pilot", plan, still).idle  # its jobs count the damage taken

    def turn(
        course: CourseOption, *, fully: bool = False, jumping: bool = True
    ) -> tuple[float, CourseOption, tuple[Order, ...]]:
        work = briefing.work("pilot", plan, course)
        work = work.only(lambda o: (o.do != "evade" or (o == FULL_EVASION) == fully) and (jumping or o.do != "jump"))
        worth, given = work.best()
        if fully and FULL_EVASION not in given:
            worth, given = Work(work.jobs, max(0, work.dice - 1)).best()
            given += (FULL_EVASION,)
        return worth + course.worth + course.taken - nothing, course, given

    def offer(worth: float, course: CourseOption, given: tuple[Order, ...]) -> Offer:
        fields = {"turn": course.turn, "speed": course.speed}
        forecast = briefing.trying("pilot", given, fields)
        if hopeless := [order for order in given if order.do == "jump" and not forecast.chance_of(order)]:
            forecast = briefing.trying("pilot", without(given, hopeless), fields)
        card = Card(briefing, "pilot", forecast, fields)
        return Offer(card.play(steer(card), worth), card.outcome())

    usual = turn(chosen, fully=FULL_EVASION in orders)
    yield offer(usual[0], chosen, orders)
    kinds = {_kind(briefing, chosen): chosen}
    for course in planner.courses(situation):
        if len(kinds) <= MOST_PLAYS or not any(not other.difficulty for other in kinds.values()):
            kinds.setdefault(_kind(briefing, course), course)
    others = sorted(map(turn, list(kinds.values())[1:]), key=lambda other: -other[0])
    if chosen.difficulty:  # there is always a choice that needs no roll
        others.sort(key=lambda other: bool(other[1].difficulty))
    if can_evade(briefing.ship) and any(threat.this_turn and threat.salvo.nominal for threat in chosen.threats):
        others.insert(1, turn(chosen, fully=FULL_EVASION not in orders))
    if any(order.do == "jump" for order in orders):
        others.append(turn(chosen, jumping=False))
    yield from (offer(*other) for other in others)


def _kind(briefing: Briefing, course: CourseOption) -> str:
    return _course_title(
        briefing.ship, course.turn, course.speed, course.pose, course.foe.now if course.foe else None, ""
    )


def _course_title(start: Ship, turn: float, speed: float, end: Placed, enemy: Placed | None, errand: str) -> str:
    gained = distance(start, enemy) - distance(end, enemy) if enemy else 0
    is_fast = not within(speed, speed_of(start))
    arc = arc_towards(end, enemy) if enemy else "front"
    bears = enemy and start.sheet.bearing[arc] and within(distance(end, enemy), start.sheet.reach)
    if errand or gained >= 1:
        title = (errand or "close in") + " fast" * is_fast
    elif enemy and bears and arc != arc_towards(start, enemy) and arc != "back":
        title = _FACING[arc]
    elif enemy and speed and (arc_towards(start, enemy), arc) == ("front", "back") and abs(turn) < 90:
        title = "fly past" + " fast" * is_fast
    elif gained <= -1:
        title = "pull away" + " fast" * is_fast
    else:
        title = ("hold the range" if enemy else "fly on") if speed else "turn on the spot" if turn else "hold position"
    is_hard = not is_fast and maneuver_difficulty(start, turn, speed)
    return f"turn hard, {title}".replace(", turn on", " on") if is_hard else title


def course_title(forecast: Forecast) -> str:
    start, goal = forecast.known.ships[forecast.ship.name], figures.goal_of(forecast)
    errand = ("make for the goal" if goal[0] == "the goal" else "break out") if goal and goal[2] < goal[1] else ""
    plan = forecast.plan
    enemy = figures.enemy_of(forecast)
    title = _course_title(start, plan.turn, plan.speed, forecast.ship, enemy, errand)
    if enemy and distance(forecast.ship, enemy) < distance(start, forecast.known.unit(enemy.name)) + 1:
        return title.replace("pull away", "fly past")  # it moves first, and comes at us
    return title


def tell_course(card: Card) -> None:
    """Where it takes the ship, with its rolls, and what the enemy can then do."""
    forecast, ship = card.forecast, card.briefing.ship
    course = planned_course(forecast.known, replace(ship, plan=forecast.plan))
    dodges = [order for order in card.orders if order.do == "evade"]
    evasion = evasion_of(forecast.battle, forecast.ship)
    card.gap = figures.gap_after(forecast)
    card.tell_risk()
    card.details += [figures.helm(*course), figures.evading(forecast)]
    card.effects += _whereabouts(card, *course)
    card.effects.append(_tell_ward(card))
    card.effects.append(EVADING * bool(evasion and FULL_EVASION not in dodges))
    card.told(*dodges, *(order for order in card.orders if order.roll == "evasion" and dodges))
    for roll in (roll for roll in forecast.rolls if roll.task == "move"):
        if roll.kind == "asteroids":
            miss = whole_percent(roll.chance or 0)
            card.prices.append(f"you also roll {figures.dice_and_number([roll])}: {miss} to miss every asteroid")
        else:
            card.show(roll)
    if card.rolls and card.rolls[0].kind == "maneuver":
        turn, speed = easy_course(ship, *course)
        card.chance_to = "(if not, we go slower)" if speed < course[1] else "(if not, we turn less)"
        card.details.append(f"If the roll fails, we only {figures.helm(turn, speed)}")
    card.dealt = figures.harm_done(forecast, forecast.own_volleys)  # every gun aboard, since the course aims them all
    if len({volley.seat for volley in forecast.own_volleys}) > 1:
        card.effects.append("the figures count all our guns")
    if not card.fired:
        card.details += figures.means(forecast, forecast.own_volleys)
    if can_evade(ship) and forecast.battle.enemies(ship) and not evasion:
        card.prices.append("no evading")
    if danger := forecast.danger:
        mean = "" if danger.bands else f" {danger.mean:.1f} damage on average,"
        card.details.append(f"Their guns:{mean} if they go by the book in all that we do not know of their plans")


def _whereabouts(card: Card, turn: float, speed: float) -> list[str]:
    if goal := figures.goal_of(card.forecast):
        place, now, then = goal
        need = ", where we can jump," * (place != "the goal")
        left = f"are then {then:.0f} from it" if round(then) else "reach it"
        return [
            f"{place}{need} is {now:.0f} away, and we can fly {top_speed(card.briefing.ship):.0f} a turn",
            f"we {figures.helm(turn, speed)}, and {left}",
        ]
    if is_stuck(ship := card.briefing.ship) or not speed_of(ship):
        cause = "have lent out their power" if extra_power(ship, "engines") < 0 else "are out"
        return ["a tractor beam holds us fast" if ship.held else f"our engines {cause}, so we cannot move"]
    if not card.gap:
        return [figures.helm(turn, speed)]
    name, gap = card.gap
    has_moved = distance(card.forecast.known.unit(name), card.forecast.battle.unit(name)) >= 1
    return [] if card.fired else [f"{name} {'moves first, and ' * has_moved}is at range {gap:.0f} after the move"]


def _tell_ward(card: Card) -> str:
    """How near the move leaves the ship to one that it must guard."""
    ship, battle = card.forecast.ship, card.forecast.battle
    wards = [battle.ships[ward.name] for ward in stakes_for(card.briefing.known, card.briefing.ship).wards]
    if not wards or any(ward is ship for ward in wards):
        return ""
    ward = min(wards, key=lambda ward: distance(ship, ward))
    card.about.insert(0, ward.name)
    return f"we end {distance(ship, ward):.0f} from {ward.name}, which we guard"


def grave_order(card: Card) -> Order | None:
    """One that says more of a pilot's turn than the course does."""
    orders = (order for order in card.orders if order.do in ("ram", "board", "jump", "struggle"))
    return next((order for order in orders if (card.forecast.chance_of(order) or 0) >= LONG_SHOT), None)


def steer(card: Card) -> str:
    """Fill in a card on which the course matters most, and return its title."""
    plot = next((order for order in card.orders if order.do == "plot_jump"), None)
    if grave := grave_order(card):
        card.tell(grave)
        card.rolls = card.rolls or (card.forecast.rolls_for(plot) if plot else [])
        card.told(*filter(None, [plot]))
    tell_course(card)
    if plot and not grave:
        card.effects.append("you also plot the jump")
        if roll := card.forecast.roll_of("astrogation"):
            card.effects[-1] += f", rolling astrogation {roll.pool.code} each turn until it adds up to {roll.needed}"
        card.told(plot)
    if grave:
        card.why = "to get away" if grave.do in ("jump", "struggle") else "to end the fight"
    elif card.briefing.planner.intent.evasive and "pull away" in course_title(card.forecast):
        card.why = "to get away"
    title = card.wording(grave).title if grave else course_title(card.forecast)
    return title + ", evading fully" * (FULL_EVASION in card.orders)
