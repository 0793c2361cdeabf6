"""A battle's facts in words for people: a line for each volley, a turn in a few lines, and the log as Markdown."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, get_args

from msgspec.structs import replace

from d6bridge.rules.damage.bands import BANDS
from d6bridge.rules.events import Event, Rolled
from d6bridge.rules.facts.adventure import Hailed
from d6bridge.rules.facts.departments import Deciphered, Scanned
from d6bridge.rules.facts.fact import counted
from d6bridge.rules.facts.fire import NO_DAMAGE, Beam, CraftDamage, Damage, Shot, Shots
from d6bridge.rules.facts.movement import Moved
from d6bridge.rules.facts.turn import Status

NO_LOCK = "No lock, so damage unknown."

_NEWS = {*get_args(Status), "arrived", "reveal", "ram", "collision", "boarding", "hail", "idea", "objective", "end"}
_CHORES = {
    "power", "repair", "shields", "scan", "scans", "comms", "signals", "wing", "guns", "evade", "terrain", "unfired",
    "bridge", "all turn", "order", "unused",
}  # fmt: skip
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&!]|^[-+=]|(?<=^\d)[.)]|(?<=\w):(?=//)")


class Line(NamedTuple):
    text: str
    effect: str = ""

    @staticmethod
    def of(event: Event) -> "Line":
        return Line(event.text, event.effect)

    def __str__(self) -> str:
        return f"{self.text} {self.effect}".strip()


def is_shot(event: Event) -> bool:
    return event.kind in ("hit", "miss")


def is_news(event: Event) -> bool:
    """Whether it matters to everyone, whichever ship it concerns."""
    is_refusal = isinstance(fact := event.fact, Hailed) and not (fact.success or fact.asked)
    return event.kind in _NEWS and not is_refusal


def is_chore(event: Event, crewed: Collection[str]) -> bool:
    """Whether it is routine work that names none of the `crewed` units, so that no player need hear of it."""
    is_flight = isinstance(event.fact, Moved) and event.fact.turn is None
    return (is_flight or event.kind in _CHORES) and not any(name in crewed for name in event.about)


def actor_in(event: Event) -> str | None:
    """The unit whose doing it was."""
    unit: str | None = getattr(event.fact, "unit", None)
    return unit


def has_failed(event: Event) -> bool:
    return any(fact and fact.succeeded is False for fact in (event.fact, event.result))


def made_good(events: Iterable[Event]) -> list[Scanned | Deciphered]:
    """The failures that another try made up for."""
    tries = [event.fact for event in events if isinstance(event.fact, Scanned | Deciphered)]
    worked = {(type(fact), fact.unit, fact.target) for fact in tries if fact.success}
    return [fact for fact in tries if not fact.success and (type(fact), fact.unit, fact.target) in worked]


def continues_volley(event: Event) -> bool:
    return isinstance(event.fact, Shot) and event.fact.shot > 1


def volleys(events: Iterable[Event]) -> Iterator[list[Event]]:
    """The shots of each volley together, and every other event alone."""
    run: list[Event] = []
    for event in events:
        if run and not (continues_volley(event) and event.about == run[0].about):
            yield run
            run = []
        run.append(event)
    if run:
        yield run


def retold(events: Iterable[Event]) -> Iterator[Event]:
    """The events, with the shots of each volley told as one."""
    return map(as_one, volleys(events))


def as_one(volley: list[Event]) -> Event:
    first = volley[0]
    if not isinstance(shot := first.fact, Shot):
        return first
    hits = sum(event.kind == "hit" for event in volley)
    return replace(
        first,
        kind="hit" if hits else "miss",
        fact=Shots(shot, len(volley), hits) if len(volley) > 1 else shot,
        rolls=tuple(rolled for event in volley for rolled in event.rolls),
        result=None,
        result_sentence=outcome(volley),
    )


def outcome(shots: list[Event]) -> str:
    """What several shots did, told as one; or why they missed, or why nobody can say."""
    hits = [shot for shot in shots if shot.kind == "hit"]
    if not hits:
        return next((why for shot in shots for rolled in shot.rolls if (why := why_needed(rolled))), "")
    beams = [hit.result.holds for hit in hits if isinstance(hit.result, Beam)]
    sums = [damage_done(hits), Beam(any(beams)) if beams else None]
    others = [hit for hit in hits if not isinstance(hit.result, Damage | Beam)]
    others = [hit for hit in others if _craft_band(hit)] or others
    told = " ".join(dict.fromkeys(str(result) for result in (*sums, *(hit.effect for hit in others)) if result))
    # A side is shown only its own dice, so a hit with dice and no result is one of its own.
    return told or (NO_LOCK if any(hit.rolls for hit in hits) else "")


def damage_done(shots: list[Event]) -> Damage | None:
    """The sum of what is known, if anything is."""
    known = [shot.result for shot in shots if isinstance(shot.result, Damage)]
    return sum(known, NO_DAMAGE) if known else None


def weight(shots: list[Event]) -> float:
    """How much some shots are known to have mattered: points of damage, and then hits."""
    damage = damage_done(shots) or NO_DAMAGE
    points = sum(loss.points for loss in damage.losses) + len(damage.disabled)
    return points + sum(map(_craft_band, shots)) + sum(shot.kind == "hit" for shot in shots) / 100


def _craft_band(hit: Event) -> int:
    """How bad a hit on a small craft was, from 0 for harmless. Ion fire and tractor beams count as light damage."""
    if not isinstance(hit.result, CraftDamage):
        return 0
    return BANDS.index(hit.result.band if hit.result.band in BANDS else "light")


def why_needed(rolled: Rolled) -> str:
    """What the number to beat was made of, where the range alone does not explain it."""
    if not any(reason != "range" for reason, _ in rolled.because):
        return ""
    if len(rolled.because) == 1:
        return f"Needed {rolled.needed}: {rolled.because[0][0]}."
    return f"Needed {rolled.needed}: {' + '.join(f'{number} for {reason}' for reason, number in rolled.because)}."


def exchange(shots: list[Event]) -> Line:
    """Shots by the same firers at one target."""
    target, *firers = shots[0].about
    hits = sum(shot.kind == "hit" for shot in shots)
    text = f"{' and '.join(firers)} fired {counted(len(shots), 'shot')} at {target}: {hits or 'none'} hit."
    return Line(text, outcome(shots))


def exchanges(events: Iterable[Event]) -> list[list[Event]]:
    """The shots, gathered by firers and target, with those that did most first."""
    gathered: dict[tuple[str, ...], list[Event]] = {}
    for event in filter(is_shot, events):
        gathered.setdefault(event.about, []).append(event)
    return sorted(gathered.values(), key=weight, reverse=True)


def summary(events: list[Event], ours: Collection[str] = ()) -> list[Line]:
    """A turn's news, then a line for each firer and target, beginning with those that concern `ours`."""
    fire = sorted(exchanges(events), key=lambda shots: not any(name in ours for name in shots[0].about))
    return [Line.of(event) for event in events if is_news(event)] + [*map(exchange, fire)]


def plain(text: str) -> str:
    """Text that stays text in Markdown."""
    return _MARKUP.sub(lambda mark: f"\\{mark[0]}", text)


def roll_text(rolled: Rolled) -> str:
    roll = rolled.roll
    faces = " ".join(f"({face})" if part == "wild" else str(face) for face, part, _ in roll.marked)
    against = "" if rolled.needed is None else f" against {rolled.needed}"
    text = f"{rolled.what}: {roll.total}{against}. {roll.pool}.{f' Dice: {faces}.' if faces else ''}"
    return f"{text} {why_needed(rolled)}".strip()


def markdown(name: str, events: Iterable[Event]) -> str:
    lines = [f"# {plain(name)}", "", "The Wild Die is shown in brackets."]
    for turn, told in groupby(retold(events), key=lambda event: event.turn):
        lines += ["", f"## Turn {turn}", ""]
        for event in told:
            lines.append(f"- {plain(str(event))}")
            lines += [f"  - {plain(roll_text(rolled))}" for rolled in event.rolls]
    return "\n".join(lines) + "\n"
