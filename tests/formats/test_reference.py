"""docs/files.md is the reference for every key."""

import re
from pathlib import Path

import pytest
from msgspec import inspect

from d6bridge.formats.orders_file import OrdersFile
from d6bridge.rules.departments.registry import ORDER_RULES
from d6bridge.rules.setup.people import Party
from d6bridge.rules.setup.scenario import Scenario

PAGE = "".join((Path(__file__).parents[2] / "docs" / name).read_text("utf-8") for name in ("files.md", "your-rules.md"))
WORDS = {word for code in re.findall(r"```.*?```|`.*?`", PAGE, re.DOTALL) for word in re.findall(r"\w+", code)}


def keys(shape):
    for field in getattr(shape, "fields", ()):
        yield field.encode_name
        yield from keys(field.type)
    for inner in (getattr(shape, "item_type", None), getattr(shape, "value_type", None), *getattr(shape, "types", ())):
        if inner:
            yield from keys(inner)


@pytest.mark.parametrize("kind", [Scenario, Party, OrdersFile])
def test_every_key_is_listed(kind):
    assert set(keys(inspect.type_info(kind))) - WORDS == set()


def test_every_order_and_mode_is_listed():
    assert {word for rule in ORDER_RULES.values() for word in (rule.kind, *rule.modes)} - WORDS == set()
