"""The battle that a scenario starts."""

from collections.abc import Iterator

from msgspec.structs import replace

from d6bridge.errors import Unreadable
from d6bridge.rules.objectives import objectives_for, side_named
from d6bridge.rules.procedures.effects import add_effects
from d6bridge.rules.setup.effects import Effect
from d6bridge.rules.setup.people import Character, Points, require_unique
from d6bridge.rules.setup.rule_set import RuleSet
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.shipyard import Shipyard, launch_from_carrier
from d6bridge.rules.state import Battle


def start(scenario: Scenario, seed: int) -> Battle:
    battle = deploy(scenario)
    if len(battle.sides) < 2:
        raise Unreadable("A battle needs ships on at least two sides.")
    battle.seed = seed
    return battle


def deploy(scenario: Scenario) -> Battle:
    """The ships of a scenario in their places, whether or not they yet make a fight."""
    require_unique("ship or squadron", scenario.unit_names)
    characters = [
        character.with_points(points) for character in scenario.character if (points := _points(scenario, character))
    ]
    yard = Shipyard(scenario.sheets, [*scenario.character, *characters])
    rules = scenario.played_by
    battle = Battle(name=scenario.name, settings=rules.settings, seed=0, ships={}, terrain=scenario.terrain)
    for entry in scenario.ship:
        yard.add_ship(battle, entry)
    for flight in scenario.squadron:
        yard.add_squadron(battle, flight)
    for entry in scenario.ship:
        launch_from_carrier(battle, entry)
    battle.players = tuple(
        dict.fromkeys(side_named(battle, side, "players") for side in scenario.players or battle.sides[:1])
    )
    battle.objectives = objectives_for(battle, scenario.objective)
    add_effects(battle, (*house_rules(battle, rules), *scenario.effect))
    return battle


def house_rules(battle: Battle, rules: RuleSet) -> Iterator[Effect]:
    """A rule set serves many battles, so it may name a ship or a side that is not in this one."""
    units, sides = {unit.name.casefold() for unit in battle.units()}, {side.casefold() for side in battle.sides}
    for effect in rules.effect:
        ships = tuple(name for name in effect.ships if name.casefold() in units)
        if effect.is_for_all or ships or (effect.side or "").casefold() in sides:
            yield replace(effect, ships=ships)


def _points(scenario: Scenario, character: Character) -> Points | None:
    return next(
        (points for name, points in scenario.points.items() if name.casefold() == character.name.casefold()), None
    )
