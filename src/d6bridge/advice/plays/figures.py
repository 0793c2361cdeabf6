"""A forecast's figures, in a player's words. On a card they are whole numbers, and each has its noun."""

from collections.abc import Collection, Iterator

from d6bridge.advice.captains.stakes import stakes_for, way_to
from d6bridge.advice.forecast import Forecast
from d6bridge.advice.plays.play import LONG_SHOT, TELLING_MEAN, Harm
from d6bridge.advice.rehearsal import PlannedRoll
from d6bridge.dice.odds import percent, whole_percent
from d6bridge.rules.departments.registry import wording
from d6bridge.rules.facts.fact import clause, counted, listed
from d6bridge.rules.fire.unfired import unfired
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.geometry import Pose, arc_towards, distance, lies
from d6bridge.rules.pools.skills import SKILL_OF
from d6bridge.rules.space.terrain import around
from d6bridge.rules.stations import ROLL_AIMS, Station
from d6bridge.rules.units import POINTS_PER_FIGHTER, Ship, Squadron, Unit

_WHOLE = 0.5  # the least mean that rounds to something


def dice_and_number(rolls: list[PlannedRoll]) -> str:
    """Such as `piloting 5D, need 15`. Several rolls are so many attempts at one thing."""
    roll = rolls[-1]
    if not roll.pool.ratings:
        return ""
    # The plain name, and not the one on a character's sheet.
    skill = next((skill for kind, skill in SKILL_OF.items() if kind == roll.kind), roll.pool.ratings[0][0])
    dice = f"{skill} {rolls[0].pool.code}" + " and helpers" * (
        roll.alone is not None or (roll.by_team and roll.kind == "to_hit")
    )
    if roll.against:
        return f"{dice} against their {roll.against.code}" + " each round" * (roll.kind == "boarding")
    if roll.needed is None:
        return dice
    if roll.adds_up:
        is_sure = whole_percent(roll.chance or 0) == "100%"
        return dice + f", {len(rolls)} times" * bool(rolls[1:]) + f", need a total of {roll.needed}" * (not is_sure)
    number = f"about {roll.needed} as it evades" if roll.is_rough else roll.needed
    return f"{dice}, need {number}" + f" on one of {len(rolls)} rolls" * bool(rolls[1:])


def aim_of_roll(forecast: Forecast, roll: PlannedRoll) -> str:
    """What its chance is the chance of."""
    if order := next(iter(forecast.ship.budget.given.get(roll.task, ())), None):
        return wording(forecast.known, forecast.known.ships[forecast.ship.name], order).aim
    return ROLL_AIMS.get(roll.kind, "to succeed")


def heaviest(volleys: Collection[Volley]) -> Volley:
    """Guns come before ion guns and beams, and those of the target's own scale before flak."""
    return max(volleys, key=lambda volley: (volley.battery.weapon.kind == "gun", not volley.dodge, volley.damage.code))


def harm_done(forecast: Forecast, volleys: list[Volley]) -> Harm | None:
    """The chances are for the main target, or else the worst hit, and the mean is for all. Only guns are counted."""
    results = {key: odds for key, odds in forecast.results(volleys).items() if key[1] not in ("tractor", "ion")}
    if not results:
        return None
    name, aim = max(results, key=lambda key: (key[0] == forecast.plan.target, key[1] == "hull", results[key].mean))
    odds = results[name, aim]
    mean = None if any(each.bands for each in results.values()) else forecast.damage(volleys)
    is_spread = any(other != name for other, _ in results)
    return Harm(name, odds.harm, mean, odds.destroy, is_spread, None if aim == "hull" else aim)


def chance_to_wreck(forecast: Forecast, volleys: list[Volley]) -> float | None:
    """That aimed shots get through to a system."""
    aimed = (odds for (_, aim), odds in forecast.results(volleys).items() if aim not in ("hull", "ion", "tractor"))
    return max((odds.past.at_least(1) for odds in aimed), default=None)


def harm_suffered(forecast: Forecast) -> Harm | None:
    odds = forecast.danger
    return Harm(forecast.ship.name, odds.harm, None if odds.bands else odds.mean, odds.finish) if odds else None


def risk(harm: Harm) -> str:
    mean = f", for about {harm.mean:.0f}" if harm.mean and harm.mean >= TELLING_MEAN else ""
    return f"{whole_percent(harm.chance)} that they damage us{mean}"


def either(chance: float, works: Harm | None, fails: Harm | None) -> Harm | None:
    """Over both ends of a roll."""
    if not (works and fails):
        return works

    def mixed(good: float, bad: float) -> float:
        return chance * good + (1 - chance) * bad

    mean = None if works.mean is None or fails.mean is None else mixed(works.mean, fails.mean)
    return Harm(works.what, mixed(works.chance, fails.chance), mean, mixed(works.kill, fails.kill))


def is_split(volleys: list[Volley]) -> bool:
    """Whether a ship's own guns fire at several targets, so that no one roll can stand for them."""
    return len({volley.target.name for volley in volleys if volley.seat != "wing"}) > 1


def gunfire(forecast: Forecast, volleys: list[Volley]) -> list[str]:
    """Who fires at whom. What comes of it is in the card's figures."""
    told = []
    for name in dict.fromkeys(volley.target.name for volley in volleys):
        fired, target = [volley for volley in volleys if volley.target.name == name], forecast.battle.unit(name)
        if fired[0].seat == "wing":
            flights = list(dict.fromkeys(volley.attacker.name for volley in fired))
            told.append(f"{listed(flights)} {'fire' if flights[1:] else 'fires'} at {name}{_result(forecast, fired)}")
            continue
        shots = sum(volley.shots for volley in fired)
        if is_split(volleys):
            told.append(f"{counted(shots, 'shot')} at {name} ({_share(forecast, fired)})")
        else:
            told.append(f"{counted(shots, 'shot')} from range {distance(forecast.ship, target):.0f} after the move")
        if isinstance(target, Squadron) and forecast.damage(fired) >= _WHOLE:
            told.append(f"each {POINTS_PER_FIGHTER} damage downs one of the {target.fighters} in {name}")
        results = {aim: odds for (other, aim), odds in forecast.results(volleys).items() if other == name}
        for aim, odds in results.items():
            if aim == "tractor":
                told.append(f"our tractor beams have {whole_percent(odds.finish)} to stop {name} moving")
            elif aim == "ion":
                told.append(f"ion hits take dice from {name}'s rolls, this turn and next")
            elif aim != "hull":
                at_it = sum(volley.shots for volley in fired if volley.system == aim)
                aimed = f"{at_it} of them {'is' if at_it == 1 else 'are'} aimed" if at_it < shots else "aimed"
                through = odds.past.at_least(1)
                chance = (
                    f"{whole_percent(through)} in all to do damage there"
                    if through >= LONG_SHOT
                    else "we must wear down its shields first"
                )
                told.append(f"{aimed} at its {aim}: {chance}")
    return told


def _share(forecast: Forecast, fired: list[Volley]) -> str:
    """The roll at one of several targets, and what comes of it."""
    shot = forecast.to_hit(heaviest(fired))
    return f"{shot.pool.code}, need {'about ' * shot.is_rough}{shot.needed}{_result(forecast, fired)}"


def _result(forecast: Forecast, fired: list[Volley]) -> str:
    if (harm := harm_done(forecast, fired)) and harm.mean and harm.mean > _WHOLE:
        return f", for about {harm.mean:.0f} damage"
    return f", with {whole_percent(harm.chance)} to damage it" if harm else ""


def evading(forecast: Forecast) -> str:
    """What the ship's evasion does to the number that the enemy needs."""
    if not forecast.incoming:
        return ""
    volley = heaviest(forecast.incoming)
    still, needed = forecast.needed_without_evasion(volley), forecast.to_hit(volley).needed or 0
    return f"they need about {needed} to hit us, not {still}" if needed > still else ""


def no_shot(forecast: Forecast, seats: Collection[Station]) -> str:
    reasons = [fact.why for seat, fact in unfired(forecast.battle, forecast.ship, forecast.volleys) if seat in seats]
    return f"no shot after the move: {max(reasons, key=reasons.count)}" if reasons else "no shot this turn"


def helm(turn: float, speed: float) -> str:
    wheel = f"turn {abs(turn):.0f}° {'right' if turn > 0 else 'left'}" if round(turn) else ""
    return " and ".join(filter(None, (wheel, f"move {speed:.0f}" if speed >= _WHOLE else ""))) or "stay where we are"


def enemy_of(forecast: Forecast) -> Unit | None:
    """The one that ranges are given to."""
    battle, known = forecast.battle, forecast.known
    target = battle.find(forecast.plan.target)
    nearest = known.nearest_enemy(known.ships[forecast.ship.name])
    return target if isinstance(target, Ship) else battle.unit(nearest.name) if nearest else None


def goal_of(forecast: Forecast) -> tuple[str, float, float] | None:
    """A well that the ship must leave or a place that it must reach, and how far off that is now and after its move."""
    known, ship = forecast.known, forecast.ship
    start, given = known.ships[ship.name], ship.budget.given
    if (start.jump_plot or given["jump"] or given["plot_jump"]) and (
        well := around(known.terrain, "gravity_well", start)
    ):
        now, then = (max(0, well.radius - distance(at, Pose(well.x, well.y, 0))) for at in (start, ship))
        return "open space", now, then
    if place := stakes_for(known, start).place:
        return "the goal", way_to(place, start), way_to(place, ship)
    return None


def gap_after(forecast: Forecast) -> tuple[str, float] | None:
    if goal := goal_of(forecast):
        return goal[0], goal[2]
    enemy = enemy_of(forecast)
    return (enemy.name, distance(forecast.ship, enemy)) if enemy else None


def threatened_sides(forecast: Forecast) -> str:
    """Where shields that are set in the ship's slot will be wanted."""
    known, ship = forecast.known, forecast.ship
    sides: dict[str, dict[str, None]] = {}
    for volley in sorted(forecast.incoming, key=lambda volley: -volley.damage.code.in_pips):
        # One that fires before the ship moves meets these shields next turn, from about where it ends this one.
        sides.setdefault(arc_towards(ship, volley.attacker), {})[volley.attacker.name] = None
    if sides:
        where = (f"{next(iter(names))} on our {arc}" for arc, names in sides.items())
        return f"after the moves, we expect {listed(where)}"
    if not (enemy := enemy_of(forecast)):
        return ""
    now, then = lies(known.ships[ship.name], known.unit(enemy.name)), lies(ship, enemy)
    return f"{enemy.name} is {now} now{' and' if now == then else f', and {then}'} after the move"


def swing(forecast: Forecast, other: Unit | None) -> str:
    """Where another will lie, if the move changes that."""
    known, ship = forecast.known, forecast.ship
    if not other or (then := lies(ship, other)) == lies(known.ships[ship.name], known.unit(other.name)):
        return ""
    return f"the move puts {other.name} {then}"


def change(before: Forecast, after: Forecast) -> tuple[list[str], list[str]]:
    """What an order does to this turn's damage, if it works: for the card, and for the details."""
    told, details = [], []
    for who, old, new, is_loss in (
        ("we do", before.dealt, after.dealt, after.dealt < before.dealt),
        ("we take", before.taken, after.taken, after.taken > before.taken),
    ):
        if (size := abs(new - old)) >= _WHOLE:
            gain = f"{who} about {size:.0f} {'more' if new > old else 'less'} damage this turn"
            told.append(gain + ", for the sake of later ones" * is_loss)
        if f"{old:.1f}" != f"{new:.1f}":
            details.append(f"If it works, {who} {new:.1f} damage on average, and otherwise {old:.1f}")
    return told, details


def means(forecast: Forecast, volleys: list[Volley]) -> Iterator[str]:
    for (name, aim), odds in forecast.results(volleys).items():
        if aim == "tractor":
            yield f"At {name}: {percent(odds.finish)} that a tractor beam holds it"
        elif odds.bands:
            yield f"At {name}: {percent(odds.hit)} that a shot hits, and {percent(odds.harm)} that one does harm"
        else:
            what = "ion damage" if aim == "ion" else "damage" if aim == "hull" else f"damage, aiming at its {aim},"
            through = f", with {percent(odds.past.at_least(1))} to get past the shields" * (odds.mean > odds.past.mean)
            yield f"At {name}: {odds.mean:.1f} {what} on average{through}"


def provided(rolls: list[PlannedRoll]) -> str:
    works = (f"{clause(roll.what)} ({whole_percent(roll.chance or 0)})" for roll in rolls)
    return f"These odds hold only if these rolls succeed first: {', '.join(works)}" if rolls else ""
