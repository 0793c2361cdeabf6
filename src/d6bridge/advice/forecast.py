"""What a plan will roll, and its odds, found by rehearsing the real rules on what the ship's side knows.

Every figure that a person is shown about a turn comes from here.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from math import prod

from msgspec.structs import replace

from d6bridge.advice.captains.book import book_course, book_orders, book_shots
from d6bridge.advice.odds.contests import contest_for
from d6bridge.advice.odds.fire import Aim, FireOdds, aim_of, fire_odds
from d6bridge.advice.odds.to_hit import Attack, Dodge, first_shot
from d6bridge.advice.rehearsal import PlannedRoll, Rehearsal, acts_before
from d6bridge.dice.odds import distribution
from d6bridge.dice.pool import Pool
from d6bridge.rules.context import StepContext
from d6bridge.rules.crews.combined import leader_pool
from d6bridge.rules.departments.hyperspace import jump_obstacle, plot_needed
from d6bridge.rules.departments.power import lapse_power
from d6bridge.rules.fire.aiming import main_target
from d6bridge.rules.fire.evasion import evasion_of
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.knowledge import seen_by
from d6bridge.rules.orders import Order, Plan
from d6bridge.rules.pools.assists import assisted
from d6bridge.rules.pools.teams import team_pools
from d6bridge.rules.squadrons.flying import fly_alone
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import RollKind, Station
from d6bridge.rules.units import Ship

_DODGING = (Order("pilot", "evade"),)


def with_assumed_orders(battle: Battle, side: str) -> Battle:
    """What a side knows, with each ship whose orders it does not know taken to go by the book."""
    known = seen_by(battle, side)
    for ship in known.ships.values():
        if not ship.plan.orders and not (ship.side == side and ship.declared):
            ship.plan = replace(ship.plan, orders=_DODGING if ship.cockpit else book_orders(ship.bridge))
    return known


def any_of(chances: Iterable[float | None]) -> float:
    return 1 - prod(1 - (chance or 0) for chance in chances)


class Forecast:
    """What a plan comes to if its rolls succeed. Each figure is worked out when it is first asked for.

    `ship` is as it will stand when it fires, and `volleys` are its own and its squadrons', in the order of firing.
    Without `guns` it has none, and is quicker.
    """

    def __init__(self, known: Battle, name: str, plan: Plan, *, guns: bool = True) -> None:
        self.known, self.plan = known, plan
        self._rehearsal = rehearsal = Rehearsal(known, name, plan, guns=guns)
        self.battle, self.ship, self.volleys = rehearsal.battle, rehearsal.ship, rehearsal.volleys
        self._results: dict[tuple[int, ...], dict[tuple[str, Aim], FireOdds]] = {}
        self._failures: dict[object, Rehearsal] = {}

    # Rolls

    @cached_property
    def rolls(self) -> list[PlannedRoll]:
        """All but the gunfire."""
        contested = {roll.task for roll in self._contests.values()}
        rehearsed = [roll for roll in self._rehearsed if roll.task not in contested]
        repeated = (self._contests[order] for order in self.plan.orders if order in self._contests)
        return [*rehearsed, *self._evasions(), *repeated]

    def rolls_for(self, order: Order) -> list[PlannedRoll]:
        """One for each time that the order is given or, for work that adds up, all the rolls at that work."""
        if order.do == "assist":
            return [roll for roll in self.rolls if roll.kind == order.roll and not order.squadron][:1]
        if order.do == "repair":
            repairs = [roll for roll in self.rolls if roll.kind == "repair"]
            named = [roll for roll in repairs if order.part and order.part in roll.what] or repairs
            return [roll for roll in named if roll.needed == named[-1].needed]
        rolls, alike = [roll for roll in self.rolls if roll.task == order.do], self.ship.budget.given[order.do]
        if not rolls:
            return []
        if order in self._contests:
            return [self._contests[order]] * alike.count(order)
        if len(rolls) != len(alike) and len(set(alike)) > 1:  # some of them need no roll, so see which
            alike = tuple(other for other in alike if self._alone(other).rolls_for(other))
        if len(set(alike)) > 1:
            return [roll for roll, other in zip(rolls, alike, strict=False) if other == order]
        return rolls if order in alike else []

    def chance_of(self, order: Order) -> float | None:
        """That an order succeeds, on one of its rolls if it has several."""
        if order.do == "jump":
            return self._chance_to_jump()
        rolls = [roll for roll in self.rolls_for(order) if roll.chance is not None]
        if not rolls:
            return None
        return rolls[-1].chance if rolls[-1].adds_up or not rolls[1:] else any_of(roll.chance for roll in rolls)

    def roll_of(self, kind: RollKind) -> PlannedRoll | None:
        return next((roll for roll in self.rolls if roll.kind == kind and roll.station != "wing"), None)

    @cached_property
    def _rehearsed(self) -> list[PlannedRoll]:
        self._rehearsal.end_turn()
        return self._rehearsal.rolls

    @cached_property
    def _before(self) -> Battle:
        """The battle when the slots begin."""
        context = StepContext(self.known, only=[self.ship.name])
        ship = context.battle.ships[self.ship.name]
        ship.plan = self.plan
        lapse_power(context, ship)
        return context.battle

    @cached_property
    def _contests(self) -> dict[Order, PlannedRoll]:
        found = {}
        for order in dict.fromkeys(order for orders in self.ship.budget.given.values() for order in orders):
            if contest := contest_for(self._before, self.battle, self.ship.name, order):
                kind, what, pool, against, chance, note = contest
                needed, opposed = (None, against) if isinstance(against, Pool) else (against, None)
                found[order] = PlannedRoll(
                    kind, order.do, what, order.by, pool, needed, chance, self._mean(pool), opposed, note=note
                )
        return found

    def _evasions(self) -> Iterator[PlannedRoll]:
        """Against an enemy whose slot may come first, the ship evades with the power as it then is."""
        if not (evasion := evasion_of(self.battle, self.ship)):
            return
        pools, before = {f"{evasion.mode.capitalize()} evasion": evasion.pool}, self._before
        ship = before.ships[self.ship.name]
        may_be_second = any(not acts_before(before, ship, enemy) for enemy in before.enemy_ships(ship))
        if may_be_second and (early := evasion_of(before, ship)) and early.pool.code != evasion.pool.code:
            pools["Evasion if fired on first"] = early.pool
        for what, pool in pools.items():
            yield PlannedRoll("evasion", "evade", what, "pilot", pool, None, None, self._mean(pool))

    def _mean(self, pool: Pool) -> float:
        return distribution(pool, self.known.settings.wild).mean

    def _alone(self, order: Order) -> "Forecast":
        orders = tuple(other for other in self.plan.orders if other.do != order.do or other == order)
        return Forecast(self.known, self.ship.name, replace(self.plan, orders=orders), guns=False)

    def _chance_to_jump(self) -> float:
        def is_away(turn: Rehearsal) -> bool:
            return turn.ship.jump_plot >= plot_needed(turn.ship) and not jump_obstacle(turn.battle, turn.ship)

        return prod(roll.chance or 0 for roll in self._deciding(is_away)) if is_away(self._rehearsal) else 0.0

    # What the figures count on

    def counts_on(self, stations: Collection[Station]) -> list[PlannedRoll]:
        """The earlier rolls whose failure would change the dice or the numbers that these stations are shown."""
        own = {roll.what for roll in self._rehearsed if roll.station in stations}

        def shown(turn: Rehearsal) -> object:
            evasion = evasion_of(turn.battle, turn.ship) if "pilot" in stations else None
            rolls = [(roll.what, roll.pool.code, roll.needed) for roll in turn.rolls if roll.what in own]
            return evasion and evasion.pool.code, rolls, [_as_rolled(v) for v in turn.volleys if v.seat in stations]

        return self._deciding(shown)

    def _deciding(self, figure: Callable[[Rehearsal], object]) -> list[PlannedRoll]:
        """Found by failing each roll in turn. Where any of several would do, they are given as one."""
        namesakes: dict[str, list[PlannedRoll]] = {}
        for roll in (*self._rehearsal.allied, *self._rehearsed):
            if roll.chance is not None and roll.task not in ("damage control", "overloads"):
                namesakes.setdefault(roll.what, []).append(roll)
        hoped, found = figure(self._rehearsal), []
        for what, rolls in namesakes.items():
            places = range(len(rolls))
            if figure(self._failing(what, places)) != hoped:
                needed = [rolls[place] for place in places if figure(self._failing(what, [place])) != hoped]
                found += needed or [replace(rolls[0], chance=any_of(roll.chance for roll in rolls))]
        return found

    def _failing(self, what: str, places: Iterable[int]) -> Rehearsal:
        failing = tuple((what, place) for place in places)
        if failing not in self._failures:
            self._failures[failing] = Rehearsal(self.known, self.ship.name, self.plan, failing)
            self._failures[failing].end_turn()
        return self._failures[failing]

    # Gunfire

    def to_hit(self, volley: Volley) -> PlannedRoll:
        """A volley's first shot."""
        needed, chance = first_shot(Dodge.of(self.battle, volley.target), Attack.of(self.battle, volley))
        pool, firer = assisted(volley.attack, volley.assist), volley.attacker
        if volley.team and isinstance(firer, Ship):
            helpers, _, pool = team_pools(firer, volley.team, "gunnery", pool)
            pool = leader_pool(pool, len(helpers), 0)
        number = round(needed.mean)
        is_rough = needed.at_least(number) - needed.at_least(number + 1) < 0.99
        roll = PlannedRoll("to_hit", "guns", "To hit", volley.seat, pool, number, chance, self._mean(pool))
        return replace(roll, is_rough=is_rough, by_team=bool(volley.team and volley.team.members[1:]))

    def needed_without_evasion(self, volley: Volley) -> int:
        return round(first_shot(Dodge(volley.target.name, 0, False), Attack.of(self.battle, volley))[0].mean)

    def odds(self, volley: Volley) -> FireOdds:
        """Of a volley by itself."""
        return fire_odds(self.battle, [volley])

    def results(self, volleys: Iterable[Volley]) -> dict[tuple[str, Aim], FireOdds]:
        """What some of its `volleys` do between them, for each target and each thing that is aimed at."""
        fired = list(volleys)
        if (key := tuple(map(id, fired))) not in self._results:
            aims = dict.fromkeys((volley.target.name, aim_of(volley)) for volley in fired)
            self._results[key] = {
                (name, aim): fire_odds(self.battle, [volley for volley in fired if volley.target.name == name], aim)
                for name, aim in aims
            }
        return self._results[key]

    def fired_by(self, stations: Collection[Station]) -> list[Volley]:
        return [volley for volley in self.volleys if volley.seat in stations]

    @property
    def own_volleys(self) -> list[Volley]:
        """Without the squadrons'."""
        return [volley for volley in self.volleys if volley.seat != "wing"]

    @property
    def main_salvo(self) -> list[Volley]:
        """All the ship's own guns that fire at the main target, if any of them fires at its hull."""
        target = main_target(self.battle, self.ship)
        salvo = [volley for volley in self.own_volleys if volley.target is target]
        return salvo if "hull" in map(aim_of, salvo) else []

    @cached_property
    def main(self) -> FireOdds | None:
        """What they do to its shields and hull."""
        return fire_odds(self.battle, salvo, "hull") if (salvo := self.main_salvo) else None

    @cached_property
    def dealt(self) -> float:
        """The mean damage from all guns at all targets, the squadrons' included."""
        return self.damage(self.volleys)

    @cached_property
    def dealt_by_ship(self) -> float:
        return self.damage(self.own_volleys)

    def damage(self, volleys: list[Volley]) -> float:
        """The mean from some of its `volleys`. The shields that are stripped are counted once for each target."""
        stripped, past = dict[str, float](), 0.0
        for (name, aim), odds in self.results(volleys).items():
            if aim not in ("ion", "tractor"):
                past += odds.past.mean
                stripped[name] = min(stripped.get(name, odds.mean), odds.mean - odds.past.mean)
        return past + sum(stripped.values())

    @cached_property
    def incoming(self) -> list[Volley]:
        """What the enemy fires at the ship this turn, if each goes by the book in all that is not known of its plan."""
        before, name = self._before, self.ship.name
        ship, early, late = before.ships[name], list[Volley](), list[Volley]()
        for enemy in before.enemy_ships(ship):
            if main_target(before, enemy) is ship and enemy.came_from is None:
                turn, speed = (enemy.plan.turn, enemy.plan.speed) if enemy.declared else book_course(enemy, ship)
                plan = replace(enemy.plan, turn=turn, speed=speed, target=name, shots=book_shots(enemy))
                if acts_before(before, enemy, ship):
                    early += Rehearsal(before, enemy.name, plan).volleys
                else:  # with no order of slots, nobody is moved a second time
                    late += Rehearsal(replace(self.battle, order=()), enemy.name, plan).volleys
        if strays := [
            flight for flight in before.squadrons.values() if not flight.carrier and flight.side != ship.side
        ]:
            context = StepContext(self.battle)
            for flight in (flight for flight in strays if flight.fighting):
                fly_alone(context, context.battle.squadrons[flight.name])
            late += [volley for volley in reversed(context.agenda) if isinstance(volley, Volley)]
        return [volley for volley in early + late if volley.target.name == name]

    @cached_property
    def danger(self) -> FireOdds | None:
        """What the `incoming` guns do to the ship's shields and hull."""
        is_shot_at = any(aim_of(volley) == "hull" for volley in self.incoming)
        return fire_odds(self.battle, self.incoming, "hull") if is_shot_at else None

    @property
    def hazard(self) -> float:
        """The chance that an asteroid strikes the ship and damages it."""
        if not (dodge := self.roll_of("asteroids")):
            return 0.0
        unhurt = next(roll for roll in self._failing(dodge.what, [0]).rolls if roll.kind == "resistance")
        return (1 - (dodge.chance or 0)) * (1 - (unhurt.chance or 0))

    @property
    def taken(self) -> float:
        return self.danger.mean if self.danger else 0.0


def _as_rolled(v: Volley) -> object:
    aimed = v.attacker.name, v.battery.name, v.target.name, v.arc, v.system, v.shots
    return aimed, v.difficulty, v.attack.code, v.assist, v.damage.code
