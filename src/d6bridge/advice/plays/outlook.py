"""The figures that a play is described by."""

from functools import cached_property

from d6bridge.advice.advisor import incoming
from d6bridge.advice.captains.best.situation import Situation
from d6bridge.advice.captains.estimates import mean_points
from d6bridge.advice.forecast import Forecast, PlannedRoll
from d6bridge.advice.odds.ventures import Venture
from d6bridge.advice.plays.rolls import chance_of, rolls_for, venture_for
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.space.paths import maneuver_difficulty
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import Station


class Outlook:
    """A plan's turn if its rolls succeed. `dealt` and `taken` are mean points, at the shields as they are."""

    def __init__(self, situation: Situation, known: Battle, plan: Plan) -> None:
        self._situation, self._known = situation, known
        self.plan = plan
        self.forecast = Forecast(known, situation.real.name, plan)

    @cached_property
    def dealt(self) -> float:
        guns = (volley for volley in self.forecast.volleys if volley.battery.weapon.kind == "gun")
        return sum(mean_points(self.forecast.battle, volley) for volley in guns)

    @cached_property
    def taken(self) -> float:
        fire = incoming(self._situation, self.forecast)
        return sum(share * mean_points(self.forecast.battle, volley) for share, volleys in fire for volley in volleys)

    def venture(self, order: Order) -> Venture | None:
        return venture_for(self._known, self.forecast, order)

    def chance_of(self, order: Order) -> float | None:
        return chance_of(self._known, self.forecast, order)

    @cached_property
    def plot(self) -> PlannedRoll | None:
        """The roll that plots the jump."""
        orders = self.forecast.ship.budget.given["plot_jump"]
        return next((roll for order in orders for roll in rolls_for(self._known, self.forecast, order)), None)

    @property
    def maneuver(self) -> PlannedRoll | None:
        """The roll for a hard course."""
        needed = maneuver_difficulty(self.forecast.ship, self.plan.turn, self.plan.speed)
        return next((roll for roll in self.rolls("pilot") if needed and roll.needed == needed), None)

    def rolls(self, station: Station) -> list[PlannedRoll]:
        return [roll for roll in self.forecast.rolls if roll.station == station]
