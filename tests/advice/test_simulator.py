from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from d6bridge import Unreadable, fight, load_scenario, simulate, start
from d6bridge.advice import simulator
from d6bridge.advice.autoplay import fought_out
from d6bridge.advice.simulator import MAX_BATTLES, Tally, batches, battle_seed, process_pool
from d6bridge.advice.what_if import what_if
from d6bridge.formats.charts import svg, tally_drawings

DUEL = load_scenario("duel")
BOOK = {"blue": "book", "red": "book"}


@pytest.mark.slow
def test_a_seed_gives_one_result_on_any_executor_and_any_number_of_workers():
    def played(**where):
        return simulate(DUEL, 40, seed=5, captains=BOOK, **where), simulate(DUEL, 3, seed=5, **where)

    with ThreadPoolExecutor(3) as threads, process_pool(2) as processes:
        assert played() == played(executor=threads, parallelism=3) == played(executor=processes)
    assert played()[0] != simulate(DUEL, 40, seed=6, captains=BOOK)


@pytest.mark.slow
def test_identical_ships_win_equally_often():
    low, high = simulate(DUEL, 400, seed=1, captains=BOOK).interval("blue")
    assert low < 0.5 < high


def test_a_sampled_battle_can_be_played_again():
    tally = simulate(DUEL, 20, seed=2, captains=BOOK)
    for winner, numbers in tally.samples.items():
        *_, last = fight(start(DUEL, battle_seed(2, numbers[-1])), BOOK)
        assert last.battle.winner == winner
    assert set(tally.samples) == {"blue", "red"}


def test_estimates_come_early_and_can_be_cancelled():
    with ThreadPoolExecutor(2) as threads:
        running = batches(DUEL, range(MAX_BATTLES), 0, BOOK, threads, 2)
        first, second = next(running), next(running)
        running.close()
    assert first.tally + second.tally == simulate(DUEL, 2, captains=BOOK)


def test_windows_is_never_asked_for_more_workers_than_it_can_wait_on(monkeypatch):
    asked = []
    monkeypatch.setattr(simulator, "ProcessPoolExecutor", lambda workers, *_, **__: asked.append(workers))
    monkeypatch.setattr(simulator.sys, "platform", "win32")
    process_pool(128)
    assert asked == [61]


def test_the_interval_is_wilsons():
    tally = Tally(battles=100)
    tally.wins["blue"] = 50
    assert tally.interval("blue") == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert tally.interval("red") == pytest.approx((0, 0.0370), abs=1e-4)


def test_one_more_die_of_command_goes_to_one_side():
    ships = start(what_if(DUEL, "command", "red")[1], 0).ships
    assert [str(ship.bridge.command("captain")) for ship in ships.values()] == ["5D", "6D"]


def test_one_more_escort_tips_an_even_fight():
    assert simulate(what_if(DUEL, "escort", "red")[1], 40, captains=BOOK).interval("red")[0] > 0.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"battles": 0}, "from 1 to"),
        ({"captains": {"rde": "book"}}, "Did you mean 'red'"),
        ({"captains": {"red": "x"}}, "captain"),
    ],
)
def test_bad_requests_are_refused(options, cause):
    with pytest.raises(Unreadable, match=cause):
        simulate(DUEL, **options)


def test_names_stay_text_in_the_charts():
    name = '<script>"&'
    scenario = replace(DUEL, ship=(replace(DUEL.ship[0], name=name), DUEL.ship[1]))
    drawing = ElementTree.fromstring(svg(*tally_drawings(name, simulate(scenario, 3, captains=BOOK), scenario)))
    assert any(text.startswith(f"{name}: ") for text in drawing.itertext())
    assert not any("script" in element.tag for element in drawing.iter())


@pytest.mark.parametrize("scenario", ["duel", "Prize crew", "Rust and luck"])
def test_a_battle_that_is_not_recorded_ends_the_same(scenario):
    battle = start(load_scenario(scenario), 4)
    captains, before = dict.fromkeys(battle.sides, "regular"), battle.copy()
    *_, last = fight(battle, captains)
    assert (fought_out(battle, captains), battle) == (last.battle, before)
