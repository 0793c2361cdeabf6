"""Facts of shooting, and of what it did."""

from typing import Literal, NamedTuple

from d6bridge.dice.code import Code
from d6bridge.rules.facts.fact import Fact, counted
from d6bridge.rules.setup.sheets import Arc, WeaponKind
from d6bridge.rules.stations import Station, spoken

Band = Literal["no_damage", "shields_blown", "light", "heavy", "severe", "destroyed"]
Mishap = Literal["generator", "breaking up", "frozen", "controls dead"]


class Evaded(Fact, frozen=True, tag="evaded"):
    topic = "evade"
    unit: str

    def __str__(self) -> str:
        return f"{self.unit} evades."


class EvasionRolled(Fact, frozen=True, tag="evasion_rolled"):
    """The private part of an evasion."""

    mode: Literal["combat", "full"]
    total: int

    def __str__(self) -> str:
        return f"A {self.mode} evasion of {self.total}."


class Shot(Fact, frozen=True, tag="shot"):
    """Number `shot` of a volley's `shots`, at the target's `arc`. `partner` is a ship and battery in joint fire."""

    unit: str
    battery: str
    weapon: WeaponKind
    target: str
    arc: Arc
    shot: int
    shots: int
    success: bool
    partner: tuple[str, str] | None = None

    @property
    def kind(self) -> str:
        return "hit" if self.success else "miss"

    @property
    def guns(self) -> str:
        firers = [(self.unit, self.battery), *filter(None, [self.partner])]
        return " and ".join(f"{unit}'s {battery}" for unit, battery in firers)

    def __str__(self) -> str:
        return f"{self.guns}: {'hits' if self.success else 'misses'} {self.target}."


class Shots(Fact, frozen=True, tag="salvo"):
    """Several shots of one volley, told as one."""

    first: Shot
    shots: int
    hits: int

    def __str__(self) -> str:
        return f"{self.first.guns}: {self.hits or 'none'} of {self.shots} shots hit {self.first.target}."


Silence = Literal[
    "held", "knocked_out", "too_few", "no_ammunition", "reloading", "frozen", "no_enemy", "arc", "range", "blocked",
    "joint", "gone",
]  # fmt: skip
_SILENCE_WORDS: dict[Silence, str] = {
    "held": "holding fire",
    "knocked_out": "knocked out",
    "too_few": "too few guns left",
    "no_ammunition": "out of ammunition",
    "reloading": "still reloading",
    "frozen": "controls frozen",
    "no_enemy": "no enemy in sight",
    "arc": "{} outside the guns' arc",
    "range": "{} out of range",
    "blocked": "no line of fire to {}",
    "joint": "kept for joint fire",
    "gone": "{} already out of the fight",
}


class Unfired(Fact, frozen=True, tag="unfired"):
    """`battery` may be a whole weapon. `shots` are those that were left of a volley whose target is gone."""

    topic = "unfired"
    unit: str
    battery: str
    reason: Silence
    target: str | None = None
    shots: int = 0
    team: bool = False

    @property
    def why(self) -> str:
        """In words that serve before the turn as well as after it."""
        return _SILENCE_WORDS[self.reason].format(self.target)

    def __str__(self) -> str:
        guns = f"{'The team on ' * self.team}{self.unit}'s {self.battery}"
        did = f"left {counted(self.shots, 'shot')} unfired" if self.shots else "did not fire"
        return f"{guns} {did}: {self.why}."


class Loss(NamedTuple):
    """`part` may also be `ion`, `guns` or `fighters`. `left` is given for a hull and for fighters."""

    part: str
    points: int
    left: int | None = None

    def __str__(self) -> str:
        left = "" if self.left is None else f" ({self.left} left)"
        return f"{self.part} {'+' if self.part == 'ion' else '-'}{self.points}{left}"


class Damage(Fact, frozen=True, tag="damage"):
    """What a hit did to a unit that counts points. `dented` is points that did not add up to a fighter."""

    losses: tuple[Loss, ...] = ()
    disabled: tuple[Station, ...] = ()
    dented: bool = False

    def __add__(self, later: "Damage") -> "Damage":
        losses = {loss.part: loss for loss in self.losses}
        for loss in later.losses:
            before = losses[loss.part].points if loss.part in losses else 0
            losses[loss.part] = loss._replace(points=before + loss.points)
        disabled = tuple(dict.fromkeys(self.disabled + later.disabled))
        return Damage(tuple(losses.values()), disabled, self.dented or later.dented)

    def __str__(self) -> str:
        losses = (loss for loss in self.losses if loss.points)  # a part may have had nothing left to lose
        told = [f"{loss}{' (which takes dice from the crew)' * (loss.part == 'ion')}" for loss in losses]
        told += _disabled_words(self.disabled)
        return f"Damage: {', '.join(told)}." if told else "No fighter is lost." if self.dented else "No damage."


def _disabled_words(stations: tuple[Station, ...]) -> list[str]:
    return [f"{' and '.join(map(spoken, stations))} disabled"] * bool(stations)


NO_DAMAGE = Damage()


class Beam(Fact, frozen=True, tag="beam"):
    """What a tractor beam's hit did."""

    holds: bool

    def __str__(self) -> str:
        return "The beam holds." if self.holds else "It breaks free of the beam."


class CraftDamage(Fact, frozen=True, tag="craft_damage"):
    """What a hit did to a ship that counts bands. `wounds` is the dice of damage that a small craft's people take."""

    band: Literal[Band, "ionized", "held", "aimed"]
    losses: tuple[Loss, ...] = ()
    mishap: Mishap | None = None
    turns: int = 0  # until a generator blows, or the craft breaks up
    wounds: int = 0
    disabled: tuple[Station, ...] = ()
    held_back: bool = False  # from a worse band, by the pace of a capital ship's damage (16.2)

    def __str__(self) -> str:
        mishap = [_MISHAP_WORDS[self.mishap].format(turns=counted(self.turns, "turn"))] if self.mishap else []
        mishap += _disabled_words(self.disabled)
        told = ", ".join([*(craft_loss_words(loss) or f"{loss.part} damaged" for loss in self.losses), *mishap])
        band = _BAND_WORDS[self.band] + ", the most in one turn" * self.held_back
        return f"{band}: {told}." if told else f"{band}."


_BAND_WORDS = {
    "no_damage": "No damage",
    "shields_blown": "A glancing hit",
    "light": "Light damage",
    "heavy": "Heavy damage",
    "severe": "Severe damage",
    "destroyed": "A killing hit",
    "ionized": "Ion damage",
    "held": "The beam holds",
    "aimed": "An aimed hit",
}
_MISHAP_WORDS = {
    "generator": "the generator will blow in {turns} unless it is shut down",
    "breaking up": "breaking up, with {turns} to get out",
    "frozen": "controls frozen",
    "controls dead": "controls dead",
}


def craft_loss_words(loss: Loss) -> str | None:
    """How much of a part is lost by bands, or None for one that is simply damaged."""
    if loss.part.endswith(("shields", "thrusters")):
        return f"{loss.part} down {Code.rating(loss.points).amount}"
    words = {"ion": f"{loss.points} ionized (-{loss.points}D)", "engines": f"{counted(loss.points, 'Move')} lost"}
    return words.get(loss.part)
