"""Picking a roll, giving it a number, and making it."""

from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace

from d6bridge.dice.code import Code
from d6bridge.errors import Forbidden
from d6bridge.rules.actions import Advance, MakeRoll, SetCall, Throw
from d6bridge.rules.calls import Call, RollName
from d6bridge.rules.lone_bridge.rolls import duty_of, noted
from d6bridge.rules.stations import STATIONS, Station, spoken, title
from d6bridge.rules.units import Ship
from d6bridge.table.battle import rolls
from d6bridge.table.battle.game import Game
from d6bridge.table.lone_bridge.commands import CallRoll
from d6bridge.table.people import Actor, NotYours

_GAMEMASTERS = {"needed", "against", "modifier", "skill"}
_CODES = {"against": Code.parse, "skill": Code.parse, "damage": Code.parse}
_CODES |= dict.fromkeys(("modifier", "fire_control"), Code.parse_modifier)


def fresh_call(game: Game, ship: Ship, station: Station, roll: RollName) -> Call:
    """With the guns and the skill that it was last rolled with, so that nobody types them twice."""
    last = next((c for c in game.battle.bridges[ship.name].usual if (c.station, c.roll) == (station, roll)), None)
    call = Call(station, roll)
    if last:
        call = replace(last, needed=None, against=None, modifier=None, note="", system=None, shots=1)
        call = replace(call, team=(), helpers=())
    elif (station, roll) == ("gunnery", "to_hit") and (battery := next(iter(ship.sheet.batteries.values()), None)):
        call = replace(call, battery=battery.name, guns=battery.guns)
    return replace(call, note=noted(game.battle, ship, call))


def called(game: Game, actor: Actor, command: CallRoll) -> Game:
    ship, station = game.battle.ships[command.ship], command.station
    changes: dict[str, Any] = {
        field: None if value == "" and field != "note" else value
        for field, value in asdict(command).items()
        if value is not UNSET and field not in ("ship", "station", "roll")
    }
    if _GAMEMASTERS & changes.keys() and not actor.is_gamemaster:
        raise NotYours("The gamemaster gives the number, the opposing pool and any modifier.")
    changes |= {field: read(changes[field]) for field, read in _CODES.items() if changes.get(field)}
    call = waiting = game.battle.bridges[ship.name].call_of(station)
    if command.roll and not (call and call.roll == command.roll):
        call = fresh_call(game, ship, station, command.roll)
    if not call:
        raise Forbidden(f"{title(station)} has no roll waiting. Pick one first.")
    if changes.keys() & {"needed", "against"}:
        call = replace(call, needed=None, against=None)
    if station == "gunnery" and (battery := ship.sheet.batteries.get(changes.get("battery") or "")):
        call = replace(call, guns=battery.guns)
    if (call := replace(call, **changes)) == waiting:
        return game
    verb = "changes" if waiting and waiting.roll == call.roll else "picks"
    name = f"{'the gamemaster' if actor.is_gamemaster else spoken(station)} {verb} {duty_of(ship, call).title}"
    return game.after(SetCall(ship.name, station, call), name)


def rolled(game: Game, actor: Actor, ship: str, station: Station, dice: Throw, sure: bool | None) -> Game:
    """Real dice answer the first roll. Whoever owns each further one, such as a helper's, is then asked for it."""
    by_hand, call = dice.faces is not None or dice.total is not None, game.battle.bridges[ship].call_of(station)
    if by_hand and call and call.team_size:
        raise Forbidden("Each member of a team rolls their own dice. Tap Roll, and they are asked in turn.")
    posts = (post for post in STATIONS if actor.is_gamemaster or post in game.seated(ship))
    step = Advance(tuple((ship, post) for post in posts), real_dice=by_hand, offer_points=True)
    name = f"{spoken(station)} rolls {duty_of(game.battle.ships[ship], call).title}" if call else ""
    game = game.after(MakeRoll(ship, station, step), name)
    return rolls.thrown(game, actor, dice, sure) if by_hand and game.battle.pending else game
