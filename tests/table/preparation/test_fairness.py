"""Is this fair? Simulations beside the battle in play."""

from threading import Event

import pytest

from d6bridge.table.preparation import fairness
from tests.table.rig import ship

BY_THE_BOOK = {"blue": "book", "red": "book"}


@pytest.fixture
def running(rig, monkeypatch):
    """The application with its event loop, which a study reports to."""
    monkeypatch.setattr(fairness, "MOST_WORKERS", 1)
    with rig.http:
        yield rig


def finished(rig):
    study = rig.app.state.hub.study
    for _ in range(3000):
        if not study.running:
            return study
        Event().wait(0.02)
    raise AssertionError("The study never ended")


@pytest.mark.slow
def test_a_study_answers_what_ifs_and_opens_its_samples(running):
    gm = running.gm
    gm.job("simulate", scenario="Duel", battles=4, captains=BY_THE_BOOK)
    finished(running)
    gm.job("simulate", scenario="Duel", question="escort", side="red")
    study = finished(running)
    assert [(trial.title, trial.tally.battles) for trial in study.trials] == [
        ("As built", 4),
        ("With one more escort for red (Meridian cruiser)", 4),
    ]
    assert "With one more escort for red" in gm.get("/gm/build", name="Duel").text
    assert gm.try_job("simulate", scenario="Duel", question="command", side="green").status_code == 400
    assert gm.try_job("simulate", scenario="Duel", question="command").status_code == 400
    assert gm.try_job("simulate", scenario="Ambush", question="command", side="red").status_code == 422
    assert gm.try_job("open_sample", trial=2, battle=0).status_code == 400

    before = running.stored()
    page = gm.job("open_sample", trial=1, battle=2)["page"]
    last = len(fairness.sample_turns(study.trials[1], 2))
    assert f"Duel, sample 3: turn 1 of {last}" in gm.get(page).text
    assert "The battle is over" in gm.get(f"{page}&turn={last}").text
    assert gm.get(page.replace("sample", "sample/playback")).json()["frames"]
    assert gm.get(f"{page}&turn={last + 1}").status_code == 400
    assert not running.watcher.get(page).is_success and running.stored() == before


@pytest.mark.slow
def test_a_long_study_leaves_the_table_free_and_can_be_cancelled(running):
    running.gm.job("simulate", scenario="Duel", battles=100_000, captains=BY_THE_BOOK)
    assert running.gm.post("/api/join", name="Ada").is_success
    assert running.app.state.hub.study.running
    running.gm.job("cancel")
    study = finished(running)
    assert study.failure is None and (study.main.tally is None or study.main.tally.battles < 100_000)


def test_a_study_that_fails_says_so(running, monkeypatch):
    def no_processes(_):
        raise OSError("no more processes")

    monkeypatch.setattr(fairness, "process_pool", no_processes)
    running.gm.job("simulate", scenario="Duel")
    assert "no more processes" in finished(running).failure


@pytest.mark.slow
def test_balancing_offers_changes_and_makes_the_one_that_is_taken(running):
    gm = running.gm
    gm.job("simulate", scenario="Duel", battles=20, captains=BY_THE_BOOK)
    gm.job("simulate", scenario="Duel", balance=99)
    study = finished(running)
    offer = study.aim.offers[0]
    assert offer.title in gm.get("/gm/build", name="Duel").text
    assert gm.try_job("take_offer", trial=0).status_code == 400
    assert offer.change.title in gm.job("take_offer", trial=study.number_of(offer))["notice"]
    assert running.table.catalog.scenario("Duel").ship == offer.scenario.ship
    assert gm.try_job("take_offer", trial=study.number_of(offer)).status_code == 422


def test_the_builder_warns_unasked_and_makes_the_change(running):
    ships = [ship("Ours", "blue", sheet="Wren corvette"), ship("Theirs", "red", 10, sheet="Monolith battleship")]
    name = running.gm.save("scenario", {"name": "Doomed", "ship": ships})
    assert running.gm.try_job("take_remedy", scenario=name).status_code == 422
    with running.http.websocket_connect(
        "ws://127.0.0.1/gm/live/fairness?name=Doomed", headers=running.gm.headers
    ) as live:
        said = (live.receive_json().get("regions", {}).get("forewarning") for _ in range(12))
        assert "over in two turns" in next(filter(None, said))
    assert "Undo takes that back" in running.gm.job("take_remedy", scenario=name)["notice"]
    assert "over in two turns" not in running.gm.get("/gm/build", name=name).text
