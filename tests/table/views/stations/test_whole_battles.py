"""Every bundled scenario, played by tapping what the stations offer."""

from random import Random

import pytest

from d6bridge.formats.catalog import Catalog
from d6bridge.rules.setup.scenario import Scenario
from tests.table.views.stations.tapping import tap

TURNS = 2


def commands_in(part):
    if isinstance(part, dict):
        yield from [part["command"]] if "command" in part and isinstance(part["command"], dict) else ()
        part = list(part.values())
    for inner in part if isinstance(part, list) else ():
        yield from commands_in(inner)


@pytest.mark.slow
@pytest.mark.parametrize("name", Catalog().names(Scenario))
def test_any_tap_is_answered_and_any_play_can_be_taken(rig, name):
    random, ada = Random(name), rig.start(name).player("Ada")
    ship = next(ship for ship in rig.battle.ships.values() if ship.side in rig.game.open_sides and ship.fighting).name
    ada.do("sit", ship=ship)
    ada.do("prefer", ask_points=False)

    def is_asked(battle):
        return battle.phase == "over" or not battle.ships[ship].fighting or rig.game.is_due(ship)

    for _ in range(TURNS):
        rig.proceed_until(is_asked)
        for station in [view["station"] for view in ada.view()["stations"]]:
            if taps := list(commands_in(ada.station(station).get("panel"))):
                command = dict(random.choice(taps))
                assert ada.send(command.pop("type"), **command).status_code in (200, 422)
            if plays := ada.station(station).get("plays"):
                tap(ada, (play := random.choice(plays))["command"])
                assert play["title"] in [other["title"] for other in ada.station(station)["plays"] if other["taken"]]
        assert "Ready" in ada.streamed() or not rig.game.is_due(ship)
        if rig.game.is_due(ship):
            ada.do("ready", ship=ship)
