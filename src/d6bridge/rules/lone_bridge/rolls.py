"""What each department can roll, what that takes of the officer's dice, and the pools that it comes to."""

from typing import NamedTuple

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.dice.pool import Pool, Term
from d6bridge.errors import Forbidden, Unreadable, unknown
from d6bridge.rules.calls import Call, RollName
from d6bridge.rules.crews.bridge import require_ratings
from d6bridge.rules.crews.budget import command_budget, without
from d6bridge.rules.crews.combined import check_team_size
from d6bridge.rules.damage.condition import maneuverability
from d6bridge.rules.fire.guns import bonus_on_both
from d6bridge.rules.fire.volley import shots_term
from d6bridge.rules.orders import Order, OrderKind, Plan, Team
from d6bridge.rules.pools.assists import Assists, assisted
from d6bridge.rules.pools.modifiers import modifiers_on
from d6bridge.rules.pools.skills import SKILL_OF, crew_pool
from d6bridge.rules.pools.teams import team_leader
from d6bridge.rules.procedures.initiative import tactics_pool
from d6bridge.rules.setup.settings import Addition
from d6bridge.rules.state import Battle
from d6bridge.rules.stations import ASSISTS, Station, spoken, title
from d6bridge.rules.units import Ship


class Duty(NamedTuple):
    """One of a department's rolls. Each takes an `order`, if there is one, but for the first few that are `free`."""

    title: str
    order: OrderKind | None = None
    free: int = 0


DUTIES: dict[Station, dict[RollName, Duty]] = {
    "captain": {"tactics": Duty("Tactics", "tactics")},
    "pilot": {
        "maneuver": Duty("Maneuver"),
        "evasion": Duty("Evasion", "evade"),
        "astrogation": Duty("Astrogation"),
    },
    "gunnery": {"to_hit": Duty("Fire")},
    "shields": {
        "brace": Duty("Angle the shields"),
        "overload": Duty("Overload"),
        "backup": Duty("Backup shields", "backup"),
        "shut_down": Duty("Shut down a shield", "shut_down"),
    },
    "sensors": {"scan": Duty("Scan", "scan")},
    "comms": {
        "punch_through": Duty("Get through jamming"),
        "decipher": Duty("Break a cipher", "decipher"),
    },
    "engineering": {
        "repair": Duty("Repair", "repair", free=1),
        "transfer": Duty("Transfer power", "transfer"),
        "overload": Duty("Overload", "take_over_overload"),
    },
    "wing": {"to_hit": Duty("Fighter attack"), "evasion": Duty("Fighter evasion")},
}
_ALL_TURN = ("evade", "take_over_overload")  # one such order serves any number of rolls
_ADDITION_OF: dict[RollName, Addition] = {"punch_through": "jamming", "decipher": "ciphers"}
_IDLE_UNLESS_COMMANDED: tuple[Station, ...] = ("engineering", "wing")


class Prospect(NamedTuple):
    """A call as it would be rolled now. It `uses` those orders, of which the one that it `buys` is yet to be given."""

    pool: Pool
    assist: int
    backers: tuple[str, ...]
    damage: Pool | None
    uses: tuple[Order, ...]
    buys: Order | None

    @property
    def first_pool(self) -> Pool:
        """Of several shots, only the first has the assists."""
        return assisted(self.pool, self.assist)


def duties_of(ship: Ship, station: Station) -> dict[RollName, Duty]:
    bridge = ship.bridge
    if station in ("captain", "first_officer"):
        return DUTIES["captain"] if station == bridge.in_command else {}
    if station == "comms":
        return {name: duty for name, duty in DUTIES[station].items() if bridge.settings.has(_ADDITION_OF[name])}
    if station == "engineering" and "shields" not in bridge.disabled:
        return {name: duty for name, duty in DUTIES[station].items() if name != "overload"}
    return DUTIES.get(station, {})


def duty_of(ship: Ship, call: Call) -> Duty:
    if call.roll not in (duties := duties_of(ship, call.station)):
        raise Unreadable(unknown(f"roll for {spoken(call.station)}", call.roll, duties))
    return duties[call.roll]


def team_of(call: Call) -> Team | None:
    return Team(call.team, call.team[0]) if call.team else None


def hands_of(call: Call) -> dict[str, Pool]:
    """The nameless helpers' pools, which are bare like any helper's (2.6)."""
    return {f"Hand {n}": Pool.of(((SKILL_OF[call.roll], code),)) for n, code in enumerate(call.helpers, 1)}


def is_teamwork(call: Call) -> bool:
    return call.roll != "tactics" and call.station != "wing"


def check_call(ship: Ship, call: Call) -> None:
    """What is wrong with a call whatever the orders are."""
    duty_of(ship, call)
    if call.needed is not None and call.against is not None:
        raise Unreadable("Give a number or an opposing pool, and not both.")
    if call.roll != "to_hit" and (call.shots > 1 or call.guns > 1 or call.battery or call.damage or call.fire_control):
        raise Unreadable("Only a roll to hit has guns, shots, fire control and damage.")
    if call.team and call.helpers:
        raise Unreadable("Give a team of characters or the helpers' skills, and not both.")
    if call.team_size and not is_teamwork(call):
        raise Forbidden("That roll is not one that a team can make (rule 2.7).")
    if call.helpers:
        require_ratings(*call.helpers)
        check_team_size(call.team_size, ship.bridge.command(call.station), fire=call.roll == "to_hit")
    if team := team_of(call):
        for name in call.team:
            if name not in ship.aboard:
                raise Unreadable(unknown("character", name, ship.aboard))
            if name in ship.casualties or call.team.count(name) > 1:
                raise Forbidden(f"{name} is disabled, or is on the team already (rule 2.7).")
        check_team_size(
            len(call.team), team_leader(ship, team, SKILL_OF[call.roll]).command, fire=call.roll == "to_hit"
        )


def objection(battle: Battle, ship: Ship, call: Call) -> str | None:
    """Why the orders, as they stand, do not allow a call to be rolled."""
    station = call.station
    if station in _IDLE_UNLESS_COMMANDED and station not in ship.budget.commanded:
        return f"{title(station)} is not commanded, so there is no such roll this turn (rule 3.3)."
    buys = _paid_by(battle, ship, call)[1]
    return " ".join(command_budget(ship.bridge, (*ship.plan.orders, buys)).problems) or None if buys else None


def _paid_by(battle: Battle, ship: Ship, call: Call) -> tuple[tuple[Order, ...], Order | None]:
    """The order that a roll uses up, if it needs one; and the same again if nobody has given it yet."""
    duty, turn = duty_of(ship, call), battle.bridges[ship.name]
    if not duty.order or turn.made.count(call.roll) < duty.free:
        return (), None
    given = ship.budget.given[duty.order]
    if unused := without(given, turn.spent):
        return unused[:1], None
    if given and duty.order in _ALL_TURN:
        return (), None
    return (order := Order(call.station, duty.order),), order


def noted(battle: Battle, ship: Ship, call: Call) -> str:
    """The words of the order that a call would use, such as which shield a repair is for."""
    return next((order.note for order in _paid_by(battle, ship, call)[0]), "")


def prospect(battle: Battle, ship: Ship, call: Call) -> Prospect:
    spent, station = battle.bridges[ship.name].spent, call.station
    paying, buys = _paid_by(battle, ship, call)
    pips: tuple[Order, ...] = ()
    backers: tuple[str, ...] = (ship.officers[station],) if call.roll == "tactics" and station in ship.officers else ()
    if kind := next((kind for kind in ASSISTS.get(station, ()) if kind == call.roll), None):
        unused = without(ship.plan.orders, (order for order in spent if order.do == "assist"))
        assists = Assists(replace(ship, plan=Plan(unused)), kind)
        systems, squadron = filter(None, [call.system]), (call.battery or "fighters") if station == "wing" else None
        assists.take(systems=systems, battery=call.battery, squadron=squadron)
        pips, backers = tuple(assists.taken), assists.backers
    backing = (o for o in ship.plan.orders if o.to == station and o.skill == "duty" and call.roll != "tactics")
    pool, damage = _pools(battle, ship, call)
    return Prospect(pool, len(pips), backers, damage, (*paying, *pips, *without(backing, spent)), buys)


def _pools(battle: Battle, ship: Ship, call: Call) -> tuple[Pool, Pool | None]:
    skill, is_ours = SKILL_OF.get(call.roll), call.station != "wing"
    battery = ship.sheet.batteries.get(call.battery or "") if is_ours else None
    equipment: list[Term] = []
    if skill == "piloting" and is_ours and (handling := maneuverability(ship)):
        equipment.append(("maneuverability", handling))
    if fire_control := battery.weapon.fire_control if battery else call.fire_control:
        equipment.append(("fire control", fire_control))
    if skill:
        pool = crew_pool(battle, ship, call.station, call.roll, *equipment, battery=battery)
    else:
        pool = tactics_pool(battle, ship, "tactics", "Tactics")
    ratings = ((pool.ratings[0][0], call.skill), *pool.ratings[1:]) if call.skill else pool.ratings
    massed = bonus_on_both(call.guns)[0] if call.guns > 1 else ()
    modifiers = (*(() if call.team_size else massed), *pool.modifiers, *shots_term(call.shots))
    modifiers += (("gamemaster", call.modifier),) if call.modifier else ()
    code: Code | None = battery.damage if battery else call.damage
    damage = Pool.of((("damage", code),), massed + modifiers_on(battle, ship, "damage", call.station)) if code else None
    return Pool.of(ratings, tuple(term for term in modifiers if term[1]), pool.character_points), damage
