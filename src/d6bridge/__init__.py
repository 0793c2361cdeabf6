"""Capital-ship battles in the D6 system, with exact odds.

Each name is imported on first use, so that rolling a die does not wait for NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from d6bridge.advice.advisor import advise as advise
    from d6bridge.advice.autoplay import fight as fight
    from d6bridge.advice.odds.teams import CombinedAction as CombinedAction
    from d6bridge.advice.odds.teams import best_team as best_team
    from d6bridge.advice.simulator import simulate as simulate
    from d6bridge.dice.code import Code as Code
    from d6bridge.dice.odds import chance as chance
    from d6bridge.dice.throw import roll as roll
    from d6bridge.errors import D6Error as D6Error
    from d6bridge.errors import Forbidden as Forbidden
    from d6bridge.errors import Unreadable as Unreadable
    from d6bridge.formats.catalog import load_scenario as load_scenario
    from d6bridge.formats.statblocks import read_stat_blocks as read_stat_blocks
    from d6bridge.rules.actions import Advance as Advance
    from d6bridge.rules.actions import Declare as Declare
    from d6bridge.rules.actions import PickSlot as PickSlot
    from d6bridge.rules.actions import Throw as Throw
    from d6bridge.rules.crews.combined import Member as Member
    from d6bridge.rules.deployment import start as start
    from d6bridge.rules.orders import Order as Order
    from d6bridge.rules.orders import Plan as Plan
    from d6bridge.rules.play import play as play

_NAMES_BY_MODULE = {
    "advice.advisor": ["advise"],
    "advice.autoplay": ["fight"],
    "advice.simulator": ["simulate"],
    "advice.odds.teams": ["CombinedAction", "best_team"],
    "dice.code": ["Code"],
    "dice.odds": ["chance"],
    "dice.throw": ["roll"],
    "errors": ["D6Error", "Forbidden", "Unreadable"],
    "formats.catalog": ["load_scenario"],
    "formats.statblocks": ["read_stat_blocks"],
    "rules.actions": ["Advance", "Declare", "PickSlot", "Throw"],
    "rules.crews.combined": ["Member"],
    "rules.deployment": ["start"],
    "rules.orders": ["Order", "Plan"],
    "rules.play": ["play"],
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _NAMES_BY_MODULE.values() for name in names)

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
