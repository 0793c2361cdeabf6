"""A choice as a card: its orders' own words, and the forecast's figures."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from d6bridge.advice.forecast import Forecast
from d6bridge.advice.plays import figures
from d6bridge.advice.plays.briefing import Briefing
from d6bridge.advice.plays.play import LONG_SHOT, SHORT_WAY, Harm, Play
from d6bridge.advice.rehearsal import BEFORE_THE_GUNS, UNREHEARSED, PlannedRoll
from d6bridge.dice.odds import percent, whole_percent
from d6bridge.rules.damage.part_names import system_of
from d6bridge.rules.departments.registry import wording
from d6bridge.rules.facts.fact import listed, sentence, sentences
from d6bridge.rules.fire.evasion import evasion_of
from d6bridge.rules.geometry import distance
from d6bridge.rules.order_rules import Wording
from d6bridge.rules.orders import NO_PLAN, Order
from d6bridge.rules.stations import RollKind, Station, spoken

_PLAINLY = 0.05  # as a chance


class Card:
    """One in the making. Each kind of station adds what it has to say, and `play` finishes it."""

    def __init__(self, briefing: Briefing, station: Station, forecast: Forecast, fields: dict[str, Any]) -> None:
        self.briefing, self.forecast, self.fields = briefing, forecast, fields
        self.seats = briefing.seats_at(station)
        self.orders = tuple(order for order in forecast.plan.orders if order.by in self.seats)
        self.fired = forecast.fired_by(self.seats)
        self.effects: list[str] = []
        self.prices: list[str] = []
        self.details: list[str] = []
        self.about: list[str] = []
        self.untold = list(self.orders)
        self.rolls: list[PlannedRoll] = []
        self._mentioned: set[RollKind | None] = set()
        self.chance: float | None = None
        self.chance_to = self.why = ""
        self.gap: tuple[str, float] | None = None
        self.dealt: Harm | None = None
        self.suffered: Harm | None = None

    def wording(self, order: Order) -> Wording:
        return wording(self.briefing.known, self.briefing.ship, order)

    def told(self, *orders: Order) -> None:
        self.untold = [order for order in self.untold if order not in orders]

    def tell(self, order: Order) -> None:
        """Say what an order is for, and make its roll the card's if that has none yet."""
        words = self.wording(order)
        self.effects.append(words.purpose)
        self.told(order)
        rolls, chance = self.forecast.rolls_for(order), self.forecast.chance_of(order)
        (self.details if order.do == "jam" else self.effects).extend(roll.note for roll in rolls[:1])
        if not self.rolls and self.chance is None:
            self.rolls, self.chance, self.chance_to = rolls, chance, words.aim
        elif chance is not None:
            self.effects.append(f"{whole_percent(chance)} {words.aim}")

    def show(self, roll: PlannedRoll | None) -> None:
        """Make a roll the card's or, if it has one already, mention this one's chance."""
        if not roll or roll.chance is None or roll in self.rolls:
            return
        aim = figures.aim_of_roll(self.forecast, roll)
        if self.chance is None:
            self.rolls, self.chance, self.chance_to = [roll], roll.chance, aim
        else:
            self._mentioned.add(roll.kind)
            self.effects.append("you also roll " + _with_dice([roll], f"{whole_percent(roll.chance)} {aim}"))

    def tell_gunfire(self, squadron: str | None = None) -> None:
        """With the first shot of the heaviest guns as the roll, or that of a squadron."""
        forecast = self.forecast
        own = [volley for volley in self.fired if squadron in (None, volley.attacker.name)]
        if figures.is_split(self.fired):
            self._mentioned.add("to_hit")
        elif own:
            self.show(shot := forecast.to_hit(figures.heaviest(own)))
            if self.rolls == [shot] and sum(volley.shots for volley in self.fired) > 1:
                self.chance_to = "to hit with the first shot"
        self.dealt = figures.harm_done(forecast, self.fired)
        self.effects += figures.gunfire(forecast, self.fired)
        if self.dealt and self.dealt.chance < LONG_SHOT < (self.chance or 0) and "wing" not in self.seats:
            self.prices.append("it is so tough that our hits seldom get through")
        self.details += [*figures.means(forecast, self.fired), figures.provided(forecast.counts_on(self.seats))]

    def tell_risk(self) -> Harm | None:
        """It allows for the shields' roll failing, on every card alike. Returns the risk if that roll fails."""
        forecast, self.suffered = self.forecast, figures.harm_suffered(self.forecast)
        self.about += [volley.attacker.name for volley in forecast.incoming]
        for order in dict.fromkeys(order for order in forecast.plan.orders if order.by == "shields" and self.suffered):
            if order.do != "assist" and (chance := forecast.chance_of(order)) is not None:
                failed = self.briefing.without(forecast, [order] * forecast.plan.orders.count(order))
                self.suffered = figures.either(chance, self.suffered, bare := figures.harm_suffered(failed))
                return bare
        return None

    def play(self, title: str, worth: float) -> Play:
        prices = [*(self.wording(order).price for order in self.orders), *self.prices]
        teams = [team for team in self.briefing.draft.teams if team not in self.forecast.plan.teams]
        fields = self.fields
        if "teams" not in fields and any(team.station in self.seats for team in teams):
            fields = fields | {"teams": self.forecast.plan.teams}
            prices.append("the team is broken up")
        others = len({*self.briefing.people} - {*self.seats})
        supposing = "Players who have yet to choose are taken to choose their first card" * bool(others)
        return Play(
            title=sentence(title + self._led_by()),
            effect=sentences(self.effects),
            also=sentences(f"you will also {order}" for order in self._other_orders()),
            price=sentences(prices),
            roll=self._roll(),
            chance=self.chance,
            chance_to=self.chance_to if self.chance is not None else "",
            why=self.why,
            details=[line for line in (*self._pools(), *self.details, supposing) if line],
            orders=self.orders,
            fields=fields,
            worth=worth,
            gap=self.gap,
            has_goal=bool(self.gap and figures.goal_of(self.forecast)),
            dealt=self.dealt,
            suffered=self.suffered,
            hazard=self.forecast.hazard if "pilot" in self.seats else 0,
            about=tuple(self.about),
        )

    def _led_by(self) -> str:
        leaders = [team.leader for team in self.forecast.plan.teams if team.station in self.seats and team.leader]
        return f", led by {listed(leaders)}" if leaders else ""

    def _roll(self) -> str:
        if self.rolls or self.chance is not None:
            return figures.dice_and_number(self.rolls) if self.rolls else ""
        if figures.is_split(self.fired):
            return "gunnery at each target, as above"
        if not self.fired and any(order.do == "fire" for order in self.orders):
            return "gunnery only if you get a shot"
        evasion = self.forecast.roll_of("evasion") if "pilot" in self.seats else None
        use = "which they must beat to hit us"
        if any(order.do == "evade" and order.mode == "full" for order in self.orders):
            use = "added to the number that they need"
        if evasion:
            return f"{figures.dice_and_number([evasion])}, {use}"
        return "nothing else" * any(roll.station in self.seats for roll in self.forecast.rolls)

    def _other_orders(self) -> Iterator[str]:
        """An assist to the card's own roll is told by its dice, and so is a second attempt."""
        shown, given = {roll.kind for roll in self.rolls} | self._mentioned, self.forecast.ship.budget.given
        for order in dict.fromkeys(self.untold):
            title = self.wording(order).title
            if order.do == "assist":
                yield from [title] * (order.roll not in shown)
            elif order.do == "scan" and any(roll.task == "scan" for roll in self.rolls):
                yield f"{title} again, in case the first fails"
            elif order.do == "order_scan" and given["scan"]:
                yield f"{title}: {self._outlook(given['scan'][0])}"
            else:
                yield ": ".join(filter(None, (title, self._outlook(order))))

    def _outlook(self, order: Order) -> str:
        purpose, chance = self.wording(order).purpose, self.forecast.chance_of(order)
        if chance is None:
            return purpose
        odds = _with_dice(self.forecast.rolls_for(order) if chance < 1 else [], whole_percent(chance))
        roller = f"our {spoken(order.by)} officer rolls " * (order.by not in self.seats)
        return f"{purpose} ({roller}{odds})" if order.do != "repair" else odds

    def _pools(self) -> Iterator[str]:
        for roll in self.rolls[:1]:
            chance = "" if roll.chance is None else f"; {percent(roll.chance)} on this roll"
            yield f"{roll.what}: {roll.pool}{chance}" if roll.pool.ratings else ""

    def outcome(self) -> object:
        """Equal for cards between which there is nothing to choose."""
        forecast, ship = self.forecast, self.forecast.ship
        is_shot_at = "pilot" in self.seats and forecast.incoming
        later = {
            kind_of(order) if order.do != "repair" else None
            for order in self.orders
            if order.do not in ("assist", "evade", "detail")
            if order.rule.step not in BEFORE_THE_GUNS or order.do in UNREHEARSED
        }
        repairs = [roll.what for roll in forecast.rolls if roll.kind == "repair" and roll.station in self.seats]
        fired = forecast.own_volleys if "pilot" in self.seats else self.fired
        done = {
            aim: round(odds.mean * 2 if not odds.bands else odds.harm * 20)
            for aim, odds in forecast.results(fired).items()
        }
        if "pilot" not in self.seats:
            wing = [(flight.mission, flight.mark) for flight in forecast.battle.wing(ship)] * ("wing" in self.seats)
            return later, repairs, done, wing, forecast.plan.teams, replace(ship, plan=NO_PLAN, last_fired={})
        enemy, goal = figures.enemy_of(forecast), figures.goal_of(forecast)
        gap = goal[2] if goal else distance(ship, enemy) if enemy else ship.pose
        evasion = is_shot_at and (dodge := evasion_of(forecast.battle, ship)) and dodge.mode
        return later, done, evasion, round(forecast.taken), round(gap / 2) if isinstance(gap, float) else gap


def _with_dice(rolls: list[PlannedRoll], chance: str) -> str:
    dice = figures.dice_and_number(rolls) if rolls else ""
    return f"{dice}: {chance}" if dice else chance


class Offer(NamedTuple):
    play: Play
    outcome: object
    has_rounds: bool = False  # its guns can run out


def kind_of(order: Order) -> object:
    """What sets an order apart for a player, who does not mind which guns or which squadron carry it out."""
    aimed = order.do, order.to, order.skill, order.roll, order.mode, order.target, order.ally, bool(order.system)
    return *aimed, order.arc, len(order.arcs) > 1, order.part, frozenset(map(system_of, order.give))


def different(offers: Iterable[Offer], most: int) -> list[Play]:
    """The first, and the next that have a fair chance and repeat no earlier one. No more are made than it takes."""
    kept: list[Offer] = []
    for offer in offers:
        play = offer.play
        is_repeat = any(
            play.title == other.title
            or offer.outcome == outcome
            or _reads(play) == _reads(other)
            or (not offer.has_rounds and _beats(other, play))
            for other, outcome, _ in kept
        )
        if not (kept and (is_repeat or (play.chance is not None and play.chance < LONG_SHOT))):
            kept.append(offer)
        if len(kept) == most:
            break
    return [offer.play for offer in kept]


def best_first(plays: list[Play], *, may_steer: bool = False) -> list[Play]:
    """The best captain goes by estimates, so a play of the same kind whose exact figures are plainly better leads.

    It has the same course, on which the other players count, unless it `may_steer`.
    """

    def work(play: Play) -> object:
        orders = {(order.do, order.battery) for order in play.orders if order.do not in ("assist", "evade")}
        return orders, may_steer or play.fields

    def gain(play: Play) -> float:
        first = plays[0]
        gains = _size(play.dealt) - _size(first.dealt), _size(first.suffered) - _size(play.suffered)
        return sum(gains) if min(gains) >= 0 and work(play) == work(first) and not first.has_goal else 0

    best = max(plays, key=gain, default=None)
    return [best, *(play for play in plays if play is not best)] if best and gain(best) >= _PLAINLY else plays


def _size(harm: Harm | None) -> float:
    """By which two cards' harms are compared. Differences too small to be shown are none."""
    return round(harm.chance + harm.kill, 2) + round(harm.mean or 0) if harm else 0


def _beats(one: Play, other: Play) -> bool:
    """Whether the other flies or fires in much the same way, and is no better by any figure."""

    def aims(play: Play) -> list[object]:
        return [(o.do, o.battery, o.target) for o in play.orders if o.do not in ("evade", "assist")]

    if one.gap and other.gap:
        is_as_sure = (one.chance or 1) >= (other.chance or 1) or bool(one.dealt and other.dealt and aims(one))
        is_alike = abs(one.gap[1] - other.gap[1]) < max(SHORT_WAY, one.gap[1] / 10) and is_as_sure
    else:
        is_alike = bool(one.dealt and one.orders) and all(order.do == "fire" for order in one.orders)
    is_as_good = _size(one.dealt) >= _size(other.dealt) and _size(one.suffered) <= _size(other.suffered)
    return is_alike and is_as_good and aims(one) == aims(other)


def _reads(play: Play) -> object:
    harms = (harm and (harm.what, round(harm.chance, 2)) for harm in (play.dealt, play.suffered))
    return play.effect, play.also, play.price, play.roll, play.gap and round(play.gap[1]), *harms
