"""Pasted text as plain, numbered lines, whatever wiki, forum or PDF it came from."""

import html
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import mwparserfromhell
from msgspec import Struct

from d6bridge.formats.statblocks.labels import exact_label

_SOFT_HYPHEN = "\xad"
_LONGEST_LIGATURE = 3
_LONGEST_LABEL = 40
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060", "")
    | {"\xd7": "x", "\u2044": "/"}
)
# The wiki parser backtracks for minutes on unclosed brackets, so it is handed only closed spans with none inside.
_WIKI_SPAN = re.compile(r"\[\[[^\[\]{}<]{1,400}+\]\]|\{\{[^\[\]{}<]{1,400}+\}\}|\[https?:[^\[\]{}<]{1,400}+\]")
_WIKI_MEDIA = re.compile(r"\[\[ ?(?:file|image|category):", re.I)
_WIKI_NESTING = 2  # a link in a picture's caption
_ENTITY = re.compile(r"&#?\w{1,10};")
_BREAK = re.compile(
    r"</?(?:br|p|li|tr|div|h\d)\b[^<>]{0,80}+>|\[/?(?:hide|spoiler|quote|code)(?:=[^\[\]]{0,200}+)?\]", re.I
)
# A form's blank that was left empty ends its field, as a line break would.
_EMPTY_BLANK = re.compile(r"(?<=[a-z)]) ?_{3,}+ *+(?=[a-z])|(?<=:) *+_{3,}+ ++(?=[a-z][\w' ]{0,30}+:)", re.I)
_HEADING = re.compile(r"^ ?(?:#++|=++(?=.*= *+$))|(?<!=)=++ *+$")
_TITLE_MARKUP = re.compile(r"=.*=|'''(?:(?!''').)*+'''(?:<br ?/?>)?")
_ASIDE = re.compile(
    r"<!--[^<>]{0,2000}>|<(ref|s|del|strike)\b[^<>/]{0,80}+>[^<]{0,400}+</\1>"  # notes, and what was struck out
    r"|~~[^~]{1,400}+~~|\[s\][^\[]{0,400}+\[/s\]",
    re.I,
)
_FRACTION_AFTER_DIGIT = re.compile("(?<=[0-9]) ?([\xbc-\xbe])")
_SCANNED_PIP = re.compile(r"(?<=\dD)( ?\+ ?)[lI]\b")  # 4D+l
_STYLE = re.compile(
    r"</?[a-z][^<>]{0,200}+>"  # HTML
    r"|\[/?(?:[biu*]|color|size|font|center|list|url)(?:=[^\[\]]{0,200}+)?\]"  # forums
    r"|'{2,}|={2,}|_{2,}|\*\*(?=\w)|(?<=[\w:)])\*\*",  # bold and headings, which are often left unclosed
    re.I,
)
_TABLE_MARKUP = re.compile(r'^(?:\{\||\|[-}]).*|^[|!]\+?(?: ?\w++="[^"]{0,200}+")*+(?: ?\|(?!\|))?')
_TABLE_CELL = re.compile(r":? ?(?:\|\||!!)")
_CELL_WALL = re.compile(r"\t++|\.{3,}+|(?<= )\|(?= |$)")
_QUOTING = re.compile(r"^(?:> ?)++")
_MARGIN = re.compile(r"(?:[\s:;#*\u2022\u25cf\u25aa\xb7]|-(?=\s))*+")
_GLUED = re.compile(r"(\dD?)(?=[A-Z][a-z]{2})")  # 3DSensors
_ENDS_IN_DICE = re.compile(r"\dD(?: ?\+ ?\d)?$", re.I)
_WRAPPED_PIPS = re.compile(r"\dD ?(?:\+\n|\n\+ ?)[12](?![\dD])", re.I)
_LONE_CODE = re.compile(r"\+?\d{1,2}D(?: ?\+ ?\d)?", re.I)


class Line(Struct):
    """`number` counts the lines as pasted, so the parts of one that `<br>` divides share it."""

    number: int
    text: str
    indent: int = 0
    bullet: bool = False
    ends_page: bool = False  # a picture follows it, as one opens most wiki pages


def plain_lines(pasted: list[str]) -> list[Line]:
    """Every line that says something, with the words and die codes that a line break parted made whole."""
    lines: list[Line] = []
    broken = False
    for number, raw in enumerate(pasted, 1):
        if lines and _WIKI_MEDIA.match(raw):
            lines[-1].ends_page = not _TITLE_MARKUP.fullmatch(pasted[lines[-1].number - 1].strip())
        for part in _without_markup(raw) if raw else ():
            margin = _MARGIN.match(part)
            assert margin, "the pattern may be empty"
            text = " ".join(part[margin.end() :].replace(_SOFT_HYPHEN, "").split())
            if not text:
                continue
            if lines and (rest := _rest_of(lines[-1].text, text, broken)):
                lines[-1].text += rest
                text = text.removeprefix(rest.lstrip()).lstrip()
            if text:
                bullet = bool(margin[0].strip().strip(":; "))
                lines.append(
                    Line(number, _GLUED.sub(lambda dice: f"{dice[1]} ", text), len(margin[0].expandtabs(4)), bullet)
                )
            broken = bool(text) and part.rstrip().endswith(_SOFT_HYPHEN)
    return lines


def _rest_of(above: str, text: str, broken: bool) -> str:
    """The start of a line, if it belongs at the end of the line above."""
    end = above[-8:]
    if broken and text[0].islower():
        return text.partition(" ")[0]
    if pips := _WRAPPED_PIPS.search(f"{end}\n{text[:5]}"):
        return text[: pips.end() - len(end) - 1]
    return f" {text}" if _LONE_CODE.fullmatch(text) and not _ENDS_IN_DICE.search(end) else ""


def plain(text: str) -> str:
    """With ligatures, odd spaces, curly quotes and dashes as their keyboard forms."""
    if text.isascii():
        return text
    text = _FRACTION_AFTER_DIGIT.sub(lambda found: str(unicodedata.numeric(found[1]))[1:], text)
    return "".join(map(_plain_letter, text))


@lru_cache(maxsize=1024)
def _plain_letter(letter: str) -> str:
    """Letters are taken singly, since normalising a long run of accents takes quadratic time."""
    spelled = unicodedata.normalize("NFKC", letter)
    return spelled.translate(_TYPOGRAPHY) if len(spelled) <= _LONGEST_LIGATURE else letter


def _without_markup(raw: str) -> Iterator[str]:
    text = _QUOTING.sub("", _ASIDE.sub("", plain(_ENTITY.sub(lambda entity: html.unescape(entity[0]), raw))))
    for part in _BREAK.split(_EMPTY_BLANK.sub("<br>", text) if "___" in text else text):
        for _ in range(_WIKI_NESTING * ("[" in part or "{" in part)):
            part = _WIKI_SPAN.sub(lambda span: _shown_text(span[0]), part)
        part = _STYLE.sub("", _HEADING.sub("", part) if "#" in part or "=" in part else part)
        part = _SCANNED_PIP.sub(r"\g<1>1", part) if "+" in part else part
        is_header_cell = part.startswith("!") and not _TABLE_CELL.search(part) and ":" not in part
        yield _labelled_cells(_TABLE_CELL.sub(":", _TABLE_MARKUP.sub("", part))) + (":" if is_header_cell else "")


def _labelled_cells(row: str) -> str:
    """A table copied from a page, or written in Markdown, has no colons after its labels."""
    cells = _CELL_WALL.split(row)
    is_label = [len(cell) < _LONGEST_LABEL and bool(exact_label(cell)) for cell in cells]
    if not any(is_label):
        return row
    return " ".join(
        f"{cell.rstrip()}:" if label and not after else cell
        for cell, label, after in zip(cells, is_label, [*is_label[1:], True], strict=True)
    )


@lru_cache(maxsize=1024)
def _shown_text(span: str) -> str:
    if _WIKI_MEDIA.match(span):
        return ""
    return str(mwparserfromhell.parse(span, skip_style_tags=True).strip_code())
