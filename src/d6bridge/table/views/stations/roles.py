"""The stations that go together on one player's screen."""

from collections.abc import Collection
from typing import NamedTuple

from d6bridge.rules.stations import Station, title


class Role(NamedTuple):
    """`main` is the turn's main choice. The `others` work only when the captain spares them a die."""

    name: str
    main: Station
    others: tuple[Station, ...] = ()

    @property
    def stations(self) -> tuple[Station, ...]:
        return (self.main, *self.others)


# Four players fill a bridge. The first officer is for a fifth.
ROLES = (
    Role("Captain", "captain", ("comms",)),
    Role("Helm", "pilot", ("sensors",)),
    Role("Weapons", "gunnery", ("wing",)),
    Role("Systems", "shields", ("engineering",)),
    Role("First officer", "first_officer"),
)


def roles_for(held: Collection[Station]) -> list[Role]:
    """One for each screen of a player on a bridge. A station without the rest of its role joins their first screen."""
    roles = [role._replace(others=tuple(s for s in role.others if s in held)) for role in ROLES if role.main in held]
    strays = [s for role in ROLES if role.main not in held for s in role.others if s in held]
    if not roles:
        return [Role(title(strays[0]), strays[0], tuple(strays[1:]))] if strays else []
    return [roles[0]._replace(others=(*roles[0].others, *strays)), *roles[1:]]
