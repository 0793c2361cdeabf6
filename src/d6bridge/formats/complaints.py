"""What msgspec finds wrong with a file or a form, in a player's words."""

import re
from contextlib import suppress
from typing import Any

import msgspec

from d6bridge.errors import quoted

_TYPES = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a group of settings",
}
_WRAPPER = re.compile(r"^command\b(\.data\b)?")  # round what a person gave
_STEP = re.compile(r"\w+(?: \d+(?: \(.*?\)(?=\.|$))?)?")
_EMPTY_LIST = "This cannot be empty: give at least one."
_PHRASES = {
    r"Object missing required field `arcs`": "Say how many guns bear each way, in `arcs`.",
    r"Object missing required field `(.*)`": "The `{0}` is missing.",
    r"Object contains unknown field `(.{0,80}).*`": "There is nothing called `{0}` here.",
    r"Expected `str` matching regex.*": "This must be one line of plain text.",
    r"Expected `array` of length >= 1": _EMPTY_LIST,
    r"Expected `\w+` of length >= 1": "This cannot be empty.",
    r"Expected `str` of length <= (\d+)": "This is past the limit of {0:,} characters.",
    r"Expected `\w+` of length <= (\d+)": "This is past the limit of {0:,} entries.",
    r"Expected `\w+` of length (\d+).*": "This needs exactly {0} entries.",
    r"Expected `\w+` >= (.*)": "This must be {0:,} or more.",
    r"Expected `\w+` > (.*)": "This must be more than {0:,}.",
    r"Expected `\w+` <= (.*)": "This is past the limit of {0:,}.",
    r"Invalid (?:enum )?value (.{0,80}).*": "{0} is not one of the choices.",
    r".*out of range": "This number is too large.",
}


def in_plain_words(error: Exception, data: object = None) -> str:
    """With the `data` that was being read, the place is given by name as well as by number."""
    place, said = _complaint(error, data)
    return f"{place}: {said}" if place else said


def about_a_form(error: Exception, data: object) -> str:
    """Someone who fills in a form has seen no keys or paths, so the box is named in words."""
    place, said = _complaint(error, data)
    steps = [_spoken(step) for step in _STEP.findall(_WRAPPER.sub("", place))]
    if missing := re.fullmatch(r"The `(.*)` is missing\.", said):
        said = f"Fill in the {_spoken(missing[1])}."
    elif steps and said == _EMPTY_LIST:
        said = f"Choose at least one of the {steps.pop()}."
    elif steps and said.startswith("This "):
        said = f"The {steps.pop()} {said.removeprefix('This ').removeprefix('number ')}"
    where = ", ".join(steps)
    return f"{where[0].upper()}{where[1:]}: {said}" if where else said


def _spoken(place: str) -> str:
    key, space, rest = place.partition(" ")
    return key.replace("_", " ") + space + rest


def _complaint(error: Exception, data: object) -> tuple[str, str]:
    if not isinstance(error, msgspec.ValidationError):
        return "", "This is not JSON, or it was cut short."
    problem, path = re.split(r" - at (?:`key` in )?`\$|\Z", str(error), maxsplit=1)
    place, value = _followed(path, data)
    return place, _reworded(problem, value)


def numbered(place: str, number: int, item: object) -> str:
    """The place of an entry in a list, such as `ship 2 (Picket)`."""
    name = item.get("name") if isinstance(item, dict) else None
    return f"{place} {number} ({quoted(name)[1:-1]})" if isinstance(name, str) else f"{place} {number}"


def _followed(path: str, value: Any) -> tuple[str, object]:
    place = ""
    for key, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path):
        try:
            value = value[key or int(index)]
        except (LookupError, TypeError, ValueError):
            value = None
        if key:
            place += f".{key}" if place else key
        elif index.isdigit():
            place = numbered(place, int(index) + 1, value)
    return place, value


def _reworded(problem: str, value: object) -> str:
    for pattern, phrase in _PHRASES.items():
        if found := re.fullmatch(pattern, problem, re.DOTALL):
            return phrase.format(*map(_number_or_text, found.groups()))
    if found := re.fullmatch(r"Expected `(.*)`, got `(.*)`", problem):
        wanted = " or ".join(_TYPES[kind] for kind in found[1].split(" | ") if kind in _TYPES) or "left out"
        if found[2] == "null":
            return f"This is empty, and must be {wanted}."
        shown = f", not {quoted(value)}" if isinstance(value, str | int | float) else ""
        return f"This must be {wanted}{shown}."
    return problem  # a record's own check, which is in a player's words already


def _number_or_text(text: str) -> int | str:
    with suppress(ValueError):
        return int(text.removesuffix(".0"))
    return text
