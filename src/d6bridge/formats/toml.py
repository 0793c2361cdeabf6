"""Reading and writing records as TOML, forgiving the way that people type keys and keywords."""

import re
import tomllib
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import tomli_w
from msgspec import inspect

from d6bridge.dice.code import Code
from d6bridge.errors import Unreadable, quoted, unknown
from d6bridge.formats.complaints import in_plain_words, numbered
from d6bridge.rules.schema import from_plain, to_plain

T = TypeVar("T")

MAX_FILE_BYTES = 4_000_000
# tomllib's cost follows these, and not the size of the file.
MAX_VALUES = 300_000
MAX_KEY_PARTS = 8

_TEXT_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|\'\'\'(?:[^\']|\'(?!\'\'))*+\'{0,5}|"(?:[^"\\\n]|\\.)*+"?|\'[^\'\n]*+\'?|#[^\n]*+',
    re.DOTALL,
)
_LONG_KEY = re.compile(rf"(?:\.[\w \t-]++){{{MAX_KEY_PARTS}}}")

_DOCUMENTS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")  # how PDFs and word processors' files begin
# A dot may mark thousands, so such a number stays text until it is known what it is for.
_DOTTED = re.compile(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})++")

_CODE_FENCE = re.compile(r"```\w*+\s*+")
# `hull: 4D` and `squadrons 2` are mistyped keys, which must not be passed over as titles.
_MISTYPED_KEY = re.compile(r"""\s*+(?:\w++\s*+:|[a-z_]++\s++(?:[-+\d"']|true$|false$))""")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return file_text(file.read(MAX_FILE_BYTES + 1), str(path))
    except OSError as error:
        raise Unreadable(f"Cannot read {path}: {error.strerror}.") from None


def file_text(data: bytes, path: str) -> str:
    """A file's text, whether it was named on the command line or chosen on a page."""
    if data.startswith(_DOCUMENTS):
        raise Unreadable(f"{path} is a PDF or a document, not plain text. Open it, copy its text, and paste that.")
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(f"{path} is past the limit of {MAX_FILE_BYTES:,} bytes.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def load(path: Path, kind: type[T]) -> T:
    text = read_text(path)
    try:
        return loads(text, kind)
    except Unreadable as error:
        raise Unreadable(f"{path}: {error}") from None


def loads(text: str, kind: type[T]) -> T:
    return convert(parse(text), kind)


def lines_of(text: str) -> list[str]:
    """Without what editors, web pages and chats do to text unseen, so that names which look alike are alike."""
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff").replace("\xa0", " "))
    return ["" if _CODE_FENCE.fullmatch(line) else line for line in re.split(r"\r\n?|\n", text)]


def parse(text: str) -> dict[str, Any]:
    """A title above the first key is passed over, as if it were a comment."""
    lines = lines_of(text)
    first = next((number for number, line in enumerate(lines) if "=" in line or line.lstrip().startswith("[")), 0)
    title = [line for line in lines[:first] if line.strip() and not line.lstrip().startswith("#")]
    if len(title) <= 2 and not any(map(_MISTYPED_KEY.match, title)):
        lines[:first] = [""] * first
    text = "\n".join(lines)
    _check_size(text)
    try:
        return tomllib.loads(text, parse_float=lambda number: number if _DOTTED.fullmatch(number) else float(number))
    except (ValueError, RecursionError) as error:
        raise Unreadable(_syntax_fault(error, lines)) from None


def _check_size(text: str) -> None:
    skeleton = _TEXT_OR_COMMENT.sub("_", text)
    if sum(map(skeleton.count, ".,=[{")) > MAX_VALUES:
        raise Unreadable(f"This is past the limit of {MAX_VALUES:,} keys and values in a TOML file.")
    if _LONG_KEY.search(skeleton):
        raise Unreadable(f"A key is past the limit of {MAX_KEY_PARTS} parts joined by dots.")


def _syntax_fault(error: Exception, lines: list[str]) -> str:
    if not isinstance(error, tomllib.TOMLDecodeError):
        return "This is not valid TOML: a number is too long, or brackets are nested too deeply."
    place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
    number = int(place[1]) if place else max(n for n, line in enumerate(lines, 1) if line.strip())
    line = lines[number - 1].strip()
    if str(error).startswith(("Cannot ", "Duplicate ")):
        cause = "That key or heading was already given. Keep one."
    elif re.search(r"=\s*+\d++(?:[, ']\d|\.\d++[.,]\d)", line):
        cause = "Write a number without commas, spaces or dots between its thousands, as in 1200000 or 1.5."
    elif "\\" in line:
        cause = "Use / in a file's path, or put text with a backslash in single quotes."
    elif str(error).startswith(("Unclosed", "Unterminated")) or not place:
        cause = "A quote, bracket or comma is missing, here or just above."
    else:
        cause = 'Each line is a [heading] or a key, with text and die codes in straight quotes, as in hull = "4D".'
    return f"This is not valid TOML at line {number}, {quoted(line)}. {cause}"


def convert(data: object, kind: type[T]) -> T:
    """Plain data, as a person wrote it, as a record. An error names the key at fault."""
    tidy = _tidied(data, _shape(kind), "")  # type: ignore[arg-type]
    try:
        return from_plain(tidy, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Unreadable(in_plain_words(error, tidy)) from None


def within_limits(record: T) -> T:
    """A record that the program has changed, held to the limits of a file so that it can always be read again."""
    return convert(to_plain(record), type(record))


def dumps(record: object) -> str:
    return tomli_w.dumps(to_plain(record))


_shape = cache(inspect.type_info)


def _tidied(value: Any, shape: inspect.Type, path: str) -> Any:
    """The data with its keys and keywords in their one proper spelling."""
    if isinstance(shape, inspect.UnionType):
        options = [option for option in shape.types if not isinstance(option, inspect.NoneType)]
        suits = [option for option in options if isinstance(option, inspect.VarTupleType) == isinstance(value, list)]
        return value if value is None else _tidied(value, (suits or options)[0], path)
    match shape, value:
        case inspect.StructType(), dict():
            fields = {field.encode_name: field.type for field in shape.fields}
            keys = _distinct([_spelling(key, list(fields), "key", path) for key in value], path)
            return {
                key: _tidied(item, fields[key], _at(path, key)) for key, item in zip(keys, value.values(), strict=True)
            }
        case inspect.DictType(), dict():
            free = isinstance(shape.key_type, inspect.StrType)
            keys = [" ".join(key.lower().split()) if free else _tidied(key, shape.key_type, path) for key in value]
            items = zip(_distinct(keys, path), value.values(), strict=True)
            return {key: _tidied(item, shape.value_type, _at(path, key)) for key, item in items}
        case inspect.VarTupleType(), _:
            listed = value if isinstance(value, list | tuple) else [value]
            return [_tidied(item, shape.item_type, numbered(path, n, item)) for n, item in enumerate(listed, 1)]
        case inspect.LiteralType(), _:
            what = re.sub(r"^.*\.| \d+$", "", path)
            return _spelling(str(value), [str(option) for option in shape.values], f"choice for `{what}`", path)
        case inspect.CustomType(), _:
            try:
                return str(Code.parse_modifier(value) if path.endswith("modifier") else Code.parse(value))
            except Unreadable as error:
                raise Unreadable(f"{path}: {error}") from None
        case inspect.IntType() | inspect.FloatType(), str() if _DOTTED.fullmatch(value.strip()):
            if isinstance(shape, inspect.IntType) or (path.endswith("length_m") and value.endswith("0")):
                whole = value.strip().replace(".", "")
                raise Unreadable(f"{path}: {value.strip()} can be read two ways. For thousands, write {whole}.")
        case inspect.StrType(), str():
            return value.strip()
    return value


def _spelling(word: str, known: list[str], what: str, path: str) -> str:
    if word in known:
        return word
    typed = re.sub(r"[\s_-]+", "_", word.strip().lower())
    for option in known:
        if typed in (option.lower(), f"{option}s", option.removeprefix("+")):
            return option
    raise Unreadable(f"{path}: {unknown(what, word, known)}" if path else unknown(what, word, known))


def _distinct(keys: list[str], path: str) -> list[str]:
    if len(set(keys)) < len(keys):
        [(twice, _)] = Counter(keys).most_common(1)
        raise Unreadable(f"{_at(path, twice)}: this key is given twice, in different spellings. Keep one.")
    return keys


def _at(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key
