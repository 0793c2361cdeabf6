"""From the few things that a gamemaster says about a bridge, to the bridge."""

from msgspec.structs import replace

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable
from d6bridge.formats.catalog import Catalog
from d6bridge.rules.actions import AddBridge
from d6bridge.rules.campaign.sortie import free_name
from d6bridge.rules.crews.bridge import require_ratings
from d6bridge.rules.deployment import deploy, house_rules
from d6bridge.rules.lone_bridge.play import add_bridge
from d6bridge.rules.procedures.effects import add_effects
from d6bridge.rules.schema import MAX_NAME
from d6bridge.rules.setup.entries import ShipEntry
from d6bridge.rules.setup.people import Party
from d6bridge.rules.setup.scenario import Scenario
from d6bridge.rules.setup.sheets import Crew, Sheet
from d6bridge.rules.state import Battle
from d6bridge.table.battle.game import Game
from d6bridge.table.lone_bridge.commands import AddEnemyBridge, StartBridge
from d6bridge.table.preparation.officers import seated

PLAYERS, ENEMY = "crew", "enemy"
NO_CLASS = Sheet("No class", hull=Code(4))  # nothing ever rolls its hull


def opening(command: StartBridge, catalog: Catalog, seed: int) -> tuple[Scenario, Battle]:
    bridge = _described(command, catalog, command.name.strip() or command.sheet or "Bridge", PLAYERS)
    scenario = catalog.under_rules(Scenario(bridge.entry.name, settings=command.settings), command.rules)
    battle = replace(deploy(scenario), seed=seed, phase="bridge", players=(PLAYERS,), effects=())
    add_bridge(battle, bridge)
    add_effects(battle, house_rules(battle, scenario.played_by))  # some may be for this ship
    return replace(scenario, ship=(bridge.entry,), sheets=(bridge.sheet,), character=bridge.characters), battle


def with_enemy(game: Game, command: AddEnemyBridge, catalog: Catalog) -> Game:
    name = command.name.strip() or free_name(command.sheet or "Enemy", list(game.battle.ships))
    return game.after(_described(command, catalog, name, ENEMY), f"{name} joins")


def _described(terms: StartBridge | AddEnemyBridge, catalog: Catalog, name: str, side: str) -> AddBridge:
    if len(name) > MAX_NAME:
        raise Unreadable(f"A bridge's name is limited to {MAX_NAME} characters.")
    if not ("captain" in terms.command or terms.sheet or terms.party):
        raise Unreadable("Give the captain's Command, such as 5D, or pick a ship or a party that has one.")
    require_ratings(*terms.command.values(), terms.crew or Code())
    sheet = catalog.find(Sheet, terms.sheet) if terms.sheet else NO_CLASS
    sheet = replace(sheet, hull=sheet.hull or NO_CLASS.hull, crew=Crew(terms.crew) if terms.crew else sheet.crew)
    people = catalog.find(Party, terms.party).character if terms.party else ()
    aboard = tuple(person.name for person in people)
    entry = ShipEntry(name, sheet.name, side, hidden=side == ENEMY, command=terms.command, aboard=aboard, bridge=True)
    return AddBridge(
        seated(entry, sheet, people), sheet, people, terms.squadrons, terms.group_commanders, terms.disabled
    )
