"""What makes a small or a fast target harder to hit."""

import pytest

from d6bridge.rules.orders import Plan
from tests.support import DART, Turn, armed, battle_of, craft, duel, hit, plan, quiet, ship


@pytest.mark.parametrize(("speed", "harder"), [(2.9, 0), (3, 5), (4, 10), (5.5, 15), (6, 20)])
def test_a_missile_needs_more_against_a_target_that_moves_fast(speed, harder):
    def needed(name):
        turn = Turn(duel({"sheet": armed(name=name)}), order=["Birch", "Ash"], Ash=plan(), Birch=quiet(speed=speed))
        return turn.needed("To hit")[0]

    assert needed("Torpedoes") - needed("Anti-missile gun") == harder


def test_a_launcher_is_not_the_gun_that_fires_unbidden_even_with_no_limit_on_its_rounds():
    [sting] = DART["weapon"]
    pip = craft("Pip", "blue", {"weapon": [sting | {"name": "Missile rack", "damage": "9D"}, sting]})
    assert Turn(battle_of(pip, craft("Kit", "red", y=2)), hit(0), Pip=Plan(target="Kit")).pools("Damage") == ["5D"]


def test_no_more_than_six_guns_count_against_a_small_craft():
    def pools(guns, target):
        battle = battle_of(ship("Ash", "blue", armed(arcs={"front": guns})), target("Kit", "red", y=10))
        turn = Turn(battle, hit(0), Ash=plan())
        return turn.pools("To hit"), turn.pools("Damage")

    assert pools(60, craft) == pools(6, craft) != pools(4, craft)
    assert pools(60, ship) != pools(6, ship)
