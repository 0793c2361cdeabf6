from d6bridge.rules.schema import to_plain
from d6bridge.table.views.stations.cache import StationViews
from d6bridge.table.views.stations.screen import screens_of


def tap(person, command):
    """Send a command that a view held."""
    person.do(command["type"], **{key: value for key, value in command.items() if key != "type"})


def orders_of(rig, station, ship="Lantern"):
    return [order for order in rig.plan(ship).orders if order.by == station]


def screen(person):
    game = person.rig.game
    return screens_of(game, StationViews().of(game, person.actor))[0]


def press(person, commands):
    for command in commands:
        tap(person, to_plain(command))


def commanded(rig):
    return {order.to for order in rig.plan().orders if order.do == "command"}
