"""The fact of a player's own idea."""

from d6bridge.rules.facts.fact import Fact
from d6bridge.rules.setup.attempts import Stake


class Tried(Fact, frozen=True, tag="tried"):
    """`came_of` is what the success or the failure really did."""

    topic = "idea"
    unit: str
    who: str
    line: str
    skill: str
    total: int
    needed: int
    success: bool
    came_of: Stake = Stake()

    @property
    def verdict(self) -> str:
        return "a success" if self.success else "a failure"

    @property
    def gist(self) -> str:
        return f"{self.who} {'pulls it off' if self.success else 'tries in vain'}: “{self.line}”"

    @property
    def detail(self) -> str:
        return f"{self.skill.capitalize()} {self.total} against {self.needed}, {self.verdict}. {self.came_of}".strip()

    def __str__(self) -> str:
        return f"{self.who} tries: “{self.line}” {self.detail}"
