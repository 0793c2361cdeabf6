"""Skill pools: whose skill is rolled, and everything that modifies it."""

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Pool, Term
from d6bridge.rules.crews.budget import in_force
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.pools.craft_actions import action_penalty
from d6bridge.rules.pools.modifiers import AimedAt, modifiers_on
from d6bridge.rules.pools.points import own_pool
from d6bridge.rules.setup.sheets import Battery, Skill
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import SkillRoll, Station
from d6bridge.rules.units import Ship, Unit

HARRIED: Term = ("harried", Code(-2))
AWAY: Term = ("officer away on a team", Code(-1))

_BATTERED: tuple[tuple[Term, ...], ...] = ((), *((("hull damage", Code(-dice)),) for dice in (1, 2, 3)))


_SKILLS: dict[Skill, tuple[SkillRoll, ...]] = {
    "gunnery": ("to_hit",),
    "piloting": ("evasion", "maneuver", "asteroids", "ram"),
    "shields": ("brace", "overload", "backup", "shut_down"),
    "sensors": ("scan",),
    "communications": ("jam", "decipher", "punch_through", "distress"),
    "repair": ("repair", "transfer"),
    "astrogation": ("astrogation",),
}
SKILL_OF = {kind: skill for skill, kinds in _SKILLS.items() for kind in kinds}


def crew_pool(
    battle: Battle,
    unit: Unit,
    station: Station,
    kind: SkillRoll,
    *equipment: Term,
    aim: AimedAt | None = None,
    battery: Battery | None = None,
) -> Pool:
    """The roll of a department's crew or, on a small craft, of whoever is in the seat."""
    skill = SKILL_OF[kind]
    added = modifiers_on(battle, unit, kind, station if isinstance(unit, Ship) else "wing", aim)
    if unit.cockpit and isinstance(unit, Ship) and (person := unit.cockpit.person(station)) in unit.aboard:
        own = own_pool(unit, person, skill, battery=battery)
        return Pool.of((*own.ratings, *equipment), own.modifiers + added)
    officers = better_officer(unit, station, skill, battery) if battle.settings.officer_skills else None
    rating = officers or (skill, unit.sheet.crew.skill(skill))
    return Pool.of((rating, *equipment), _crew_modifiers(battle, unit, station, rating[1]) + added)


def better_officer(unit: Unit, station: Station, skill: Skill, battery: Battery | None = None) -> Term | None:
    """The own skill of a named officer who is at their post, if it is better than the crew's."""
    if not isinstance(unit, Ship) or (name := unit.officers.get(station, "")) not in unit.aboard:
        return None
    if station in unit.crew.disabled or any(name in team.members for team in unit.plan.teams):
        return None
    code, source, _ = unit.aboard[name].rating(skill, unit.sheet, battery)
    return (f"{name}'s {source}", code) if code.in_pips > unit.sheet.crew.skill(skill).in_pips else None


def _crew_modifiers(battle: Battle, unit: Unit, station: Station, skill: Code) -> tuple[Term, ...]:
    """What applies to every skill roll of a department, and never to damage or hull rolls."""
    if isinstance(unit, Ship):
        if unit.cockpit:
            return action_penalty(unit, unit.cockpit.person(station))
        duty = _duty(unit, station)
    else:
        ship = battle.command_ship(unit)
        duty = _duty(ship, "wing") if ship and "wing" in ship.budget.commanded else ()
    return duty + hardships(unit, skill)


def hardships(unit: Unit, skill: Code) -> tuple[Term, ...]:
    """Hull damage, ion fire and harrying, which together take at most half of a crew's dice (3.7)."""
    if unit.ion == (0, 0) and not (isinstance(unit, Ship) and (unit.harried or "hull" in unit.damage)):
        return ()
    terms = hull_penalty(unit) + (HARRIED,) * unit.harried if isinstance(unit, Ship) else ()
    if unit.ion != (0, 0):
        terms += (("ionized", Code(-ion_penalty(unit))),)
    spared = -sum([code.dice for _, code in terms]) - skill.dice // 2 if terms else 0
    return (*terms, ("never below half", Code(spared))) if spared > 0 else terms


def _duty(ship: Ship, station: Station) -> tuple[Term, ...]:
    """An officer who joins a team leaves their post: it costs their department a die, or a leader their boosts."""
    if not ship.plan.teams:
        return ship.budget.duty[station]
    on_teams = {name for team in ship.plan.teams for name in team.members}
    away = {post for post, name in ship.officers.items() if name in on_teams}
    orders = tuple(o for o in ship.plan.orders if not (o.do == "boost" and o.skill == "duty" and o.by in away))
    return in_force(ship.bridge, orders).duty[station] + (AWAY,) * (station in away)


def ion_penalty(unit: Unit) -> int:
    return model_of(unit).ion_penalty(unit)


def quarters_lost(ship: Ship, more: int = 0) -> int:
    """How many whole quarters of its Hull Points a ship has lost more than (5.4). Not every game counts them."""
    lost = ship.damage.get("hull", 0) + more
    counts = lost and not ship.by_bands and ship.crew.settings.has("crew_penalties")
    return min(3, (4 * lost - 1) // ship.sheet.hull_points) if counts else 0


def hull_penalty(ship: Ship) -> tuple[Term, ...]:
    return _BATTERED[quarters_lost(ship)] if ship.damage else ()
