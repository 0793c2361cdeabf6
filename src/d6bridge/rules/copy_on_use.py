"""A battle's ships for a step that touches few of them, such as one slot of a fleet action."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from d6bridge.rules.units import Ship


class CopyOnUse(Mapping[str, Ship]):
    """Copies each ship as it is first handed out, so a rule may change any. `now` shares the rest with the original."""

    __slots__ = ("_copied", "now")

    def __init__(self, ships: dict[str, Ship]) -> None:
        self.now = ships.copy()
        self._copied: set[str] = set()

    def __getitem__(self, name: str) -> Ship:
        if name not in self._copied:
            self.now[name] = replace(self.now[name])
            self._copied.add(name)
        return self.now[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.now)

    def __len__(self) -> int:
        return len(self.now)
