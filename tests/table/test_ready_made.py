from d6bridge.rules.damage.parts import change_damage
from d6bridge.table.ideas.ready_made import rewards
from tests.support import GUN, duel


def test_by_bands_the_reward_of_a_repair_brings_silent_guns_back():
    battle = duel({"damage": {GUN: 5}, "damage_in": "bands"}, capital_damage="bands")
    ash = battle.ships["Ash"]
    harm = rewards(battle, ash, "engineering")[f"Mend {GUN}"].harm
    change_damage(ash, harm.part, harm.points)
    assert ash.damage == {}
