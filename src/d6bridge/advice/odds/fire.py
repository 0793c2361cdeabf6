"""The exact odds of gunfire, by whichever way its target counts damage."""

from collections.abc import Sequence

from d6bridge.advice.odds import points, tables
from d6bridge.advice.odds.outcome import Aim as Aim
from d6bridge.advice.odds.outcome import FireOdds as FireOdds
from d6bridge.advice.odds.outcome import aim_of as aim_of
from d6bridge.rules.damage.bands import Bands
from d6bridge.rules.damage.parts import model_of
from d6bridge.rules.fire.volley import Volley
from d6bridge.rules.state import Battle


def fire_odds(battle: Battle, volleys: Sequence[Volley], aim: Aim | None = None) -> FireOdds:
    """What volleys that are fired in turn at one target do to the `aim`, which is the first one's if not given.

    Those that have another aim still count where they strip its shields or stop it evading.
    """
    method = tables if isinstance(model_of(volleys[0].target), Bands) else points
    odds: FireOdds = method.odds_of(battle, volleys, aim or aim_of(volleys[0]))
    return odds
