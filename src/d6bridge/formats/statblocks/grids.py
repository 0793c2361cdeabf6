"""Text whose meaning depends on its columns, rewritten line for line so that it can be read from left to right."""

import csv
import re
from collections.abc import Callable

from d6bridge.formats.statblocks.labels import WEAPON_LABELS, Label, exact_label
from d6bridge.formats.statblocks.skills import ATTRIBUTES, attributes_in
from d6bridge.formats.statblocks.values import CODE

Split = Callable[[str], list[str]]

_LONGEST_ROW = 2000  # characters
_ENOUGH_HEADINGS = 3
_RAGGED = 3  # characters by which a column's edge may wander
_RULE = re.compile(r"[\s|:+=,;\"-]*+")
_SPLITS: tuple[Split, ...] = (
    lambda row: re.split(r"\|\||!!" if re.search(r" \|\| |!!", row) else r"\|", row.lstrip("!")),
    lambda row: row.split("\t"),
    lambda row: next(csv.reader([row], skipinitialspace=True)),
    lambda row: next(csv.reader([row], delimiter=";", skipinitialspace=True)),
    lambda row: re.split(r"  +", row.strip()),
)
_GEAR_HEADING = re.compile(r"(?<=  )(?:weapons?|equipment|gear|armou?r)(?::|  |$)", re.I)
_CELL = re.compile(r"(?<=  )\S")


def without_columns(pasted: list[str]) -> list[str]:
    return _without_gear_column(_with_labelled_rows([line.replace("\xa0", " ") for line in pasted]))


def _with_labelled_rows(pasted: list[str]) -> list[str]:
    """Under a row of headings, each row is a ship, a weapon or a character."""
    lines = list(pasted)
    table: tuple[Split, list[str]] | None = None
    top = 0
    for at, row in enumerate(pasted):
        if table and _RULE.fullmatch(row):
            continue
        cells = _cells(table[0], row) if table else []
        if table and len(cells) >= max(_ENOUGH_HEADINGS, len(table[1]) // 2) and CODE.search(row):
            lines[top] = "Weapons:" if _lists_weapons(table[1]) else ""
            lines[at] = _labelled(table[1], cells)
        else:
            table, top = _headings(row), at
    return lines


def _cells(split: Split, row: str) -> list[str]:
    return [cell.strip(" *:'\"|") for cell in split(row)] if len(row) <= _LONGEST_ROW else []


def _headings(row: str) -> tuple[Split, list[str]] | None:
    if len(row) < _ENOUGH_HEADINGS**2 or re.search(r"\d", row):
        return None
    for split in _SPLITS:
        cells = _cells(split, row)
        if len(cells) >= _ENOUGH_HEADINGS <= sum(map(_is_stat, cells)):
            return split, cells
    return None


def _is_stat(heading: str) -> bool:
    return heading.lower() in ATTRIBUTES or exact_label(heading) is not None


def _lists_weapons(headings: list[str]) -> bool:
    labels = set(map(exact_label, headings))
    return bool(labels & WEAPON_LABELS) and Label.HULL not in labels


def _labelled(headings: list[str], cells: list[str]) -> str:
    """The name leads. With no column of that heading, the first one gives it, unless that holds a stat."""
    given = [(heading, cell) for heading, cell in zip(headings, cells, strict=False) if cell.strip("-")]
    given.sort(key=lambda pair: (exact_label(pair[0]) is not Label.NAME, pair[0].lower() == "skills"))
    fields = [cell if heading.lower() == "skills" else f"{heading}: {cell}" for heading, cell in given]
    if given and _lists_weapons(headings):
        fields[0] = f"* {given[0][1]}"
    elif given and not _is_stat(given[0][0]):
        fields[0] = f"Name: {given[0][1]}"
    return "<br>".join(fields)


def _without_gear_column(pasted: list[str]) -> list[str]:
    """Gear that is listed to the right of a character's dice would be taken for skills."""
    lines, edge = [], None
    for raw in pasted:
        row = raw.expandtabs()
        if (heading := _GEAR_HEADING.search(row)) and attributes_in(row[: heading.start()]):
            edge = max(0, heading.start() - _RAGGED)
        cell = _CELL.search(row, edge) if edge is not None else None
        if cell and attributes_in(row[cell.start() :]):
            cell = edge = None  # this is another sheet
        lines.append(row[: cell.start()] if cell and "points" not in row[cell.start() :].lower() else raw)
    return lines
