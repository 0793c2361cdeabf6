"""A large battle's automatic turn."""

import pytest

from tests.forked_server import ForkedServer
from tests.table.rig import ship


@pytest.mark.slow
def test_the_table_answers_while_sixty_ships_a_side_play_their_turn(tmp_path):
    ships = [ship(f"{side} {n}", side, x, 3 * n) for side, x in (("blue", -15), ("red", 15)) for n in range(60)]
    with ForkedServer(tmp_path) as server:
        gamemaster, ada = server.gamemaster(), server.player("Ada")
        gamemaster.prepare("save", entries=[{"kind": "scenario", "data": {"name": "Lines", "ship": ships}}])
        gamemaster.do("start_battle", scenario="Lines", seed=1)
        gamemaster.do("set_captain", captain="best")
        gamemaster.do("proceed")
        answered_at = set()
        ada.until(lambda view: answered_at.add(view["version"]) or view["status"]["turn"] == 2)
    assert len(answered_at) >= 4
