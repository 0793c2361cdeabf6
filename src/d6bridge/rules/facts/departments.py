"""Facts of the work aboard a ship, which its own side alone knows."""

from d6bridge.dice.code import Code
from d6bridge.rules.facts.fact import Fact, counted
from d6bridge.rules.orders import Order
from d6bridge.rules.setup.sheets import Arc
from d6bridge.rules.stations import Station, System, title


class Attempted(Fact, frozen=True, tag="attempted"):
    """For any order that needs no fact of its own. One with an `objection` could not even be tried."""

    unit: str
    order: Order
    success: bool
    objection: str | None = None

    @property
    def kind(self) -> str:
        return self.order.rule.step

    def __str__(self) -> str:
        if self.objection:
            return f"{self.unit} cannot {self.order}. {self.objection}"
        return f"{self.unit} {'manages' if self.success else 'fails'} to {self.order}."


class PowerRestored(Fact, frozen=True, tag="power_restored"):
    topic = "power"
    unit: str

    def __str__(self) -> str:
        return f"{self.unit}'s power returns to normal."


class Repaired(Fact, frozen=True, tag="repaired"):
    """`progress` is what is left over towards the next point, which takes `cost`."""

    topic = "repair"
    unit: str
    part: str
    points: int
    progress: int
    cost: int

    def __str__(self) -> str:
        if self.points and self.part == "controls":
            return f"{self.unit} brings its controls back."
        if self.points:
            return f"{self.unit} repairs {counted(self.points, 'point')} of {self.part}."
        return f"{self.unit} works on its {self.part}: {self.progress} of {self.cost}."


class ShieldSwitched(Fact, frozen=True, tag="shield_switched"):
    topic = "shields"
    unit: str
    arc: Arc
    down: bool
    success: bool

    def __str__(self) -> str:
        done = "fails to work" if not self.success else "shuts down" if self.down else "raises"
        return f"{self.unit} {done} its {self.arc} shields."


class BackupMoved(Fact, frozen=True, tag="backup_moved"):
    topic = "shields"
    unit: str
    arc: Arc
    into: bool
    points: int
    success: bool

    def __str__(self) -> str:
        moves = f"moves {counted(self.points, 'backup point')} {'into' if self.into else 'out of'}"
        return f"{self.unit} {moves if self.success else 'fails to work'} its {self.arc} shields."


class OverloadRolled(Fact, frozen=True, tag="overload_rolled"):
    topic = "shields"
    unit: str
    arc: Arc
    success: bool
    lost: int = 0

    def __str__(self) -> str:
        outcome = "bear" if self.success else f"overload, losing{' a point and' * self.lost}"
        return f"{self.unit}'s {self.arc} shields {outcome} the extra power."


class Recharged(Fact, frozen=True, tag="recharged"):
    topic = "shields"
    unit: str
    arc: Arc
    points: int

    def __str__(self) -> str:
        return f"{self.unit}'s lowered {self.arc} shields regain {counted(self.points, 'point')}."


class Scanned(Fact, frozen=True, tag="scanned"):
    topic = "scan"
    unit: str
    target: str
    success: bool
    weak_points: int = 0

    def __str__(self) -> str:
        if not self.success:
            return f"{self.unit} fails to scan {self.target}."
        if self.weak_points:
            return f"{self.unit} finds a weak point on {self.target}: now +{self.weak_points}D of damage."
        return f"{self.unit} scans {self.target} and has a lock."


class Swept(Fact, frozen=True, tag="swept"):
    """A search for hidden ships. Each that it finds is revealed in an event of its own."""

    topic = "scan"
    unit: str
    success: bool

    def __str__(self) -> str:
        return f"{self.unit} sweeps for hidden ships, and {'has a contact' if self.success else 'finds nothing'}."


class PunchedThrough(Fact, frozen=True, tag="punched_through"):
    topic = "comms"
    unit: str
    success: bool

    def __str__(self) -> str:
        if self.success:
            return f"{self.unit} punches through the jamming."
        return f"{self.unit} is jammed: it loses its locks, its link and its hold on its squadrons."


class Braced(Fact, frozen=True, tag="braced"):
    topic = "shields"
    unit: str
    arcs: tuple[Arc, ...]
    success: bool

    def __str__(self) -> str:
        arcs = " and ".join(dict.fromkeys(self.arcs))
        return f"{self.unit} {'angles' if self.success else 'fails to angle'} its shields to the {arcs}."


class Linked(Fact, frozen=True, tag="linked"):
    topic = "comms"
    unit: str
    success: bool
    jammed: bool = False

    def __str__(self) -> str:
        if self.jammed:
            return f"{self.unit} loses its link to jamming."
        return (
            f"{self.unit} {'keeps the link to its fleet' if self.success else 'cannot link: its comms have no power'}."
        )


class Jammed(Fact, frozen=True, tag="jammed"):
    topic = "comms"
    unit: str
    total: int

    def __str__(self) -> str:
        return f"{self.unit} jams the enemy, who must roll {self.total} to get through."


class Deciphered(Fact, frozen=True, tag="deciphered"):
    topic = "comms"
    unit: str
    target: str
    success: bool

    def __str__(self) -> str:
        return f"{self.unit} {'breaks' if self.success else 'fails to break'} {self.target}'s cipher."


class MissionGiven(Fact, frozen=True, tag="mission_given"):
    topic = "wing"
    unit: str
    mission: str
    mark: str | None = None
    system: System | None = None

    def __str__(self) -> str:
        mark = f" {self.mark}" * bool(self.mark) + f"'s {self.system}" * bool(self.system)
        return f"{self.unit} is told to {self.mission}{mark}."


class Harried(Fact, frozen=True, tag="harried"):
    topic = "wing"
    unit: str
    target: str

    def __str__(self) -> str:
        return f"{self.unit} harries {self.target}."


class Docked(Fact, frozen=True, tag="docked"):
    topic = "wing"
    unit: str
    docked: bool

    def __str__(self) -> str:
        return f"{self.unit} {'docks, and rearms' if self.docked else 'launches'}."


class Relieved(Fact, frozen=True, tag="relieved"):
    topic = "bridge"
    unit: str
    station: Station
    command: Code

    def __str__(self) -> str:
        return f"{title(self.station)} on {self.unit} is relieved, at Command {self.command}."


class Accounted(Fact, frozen=True, tag="accounted"):
    """What came of something that a player chose, where no other fact says. `order` is there if it was one."""

    unit: str
    what: str
    success: bool
    outcome: str
    order: Order | None = None

    @property
    def kind(self) -> str:
        return "order" if self.success else "unused"

    def __str__(self) -> str:
        return f'On {self.unit}, "{self.what}" {"" if self.success else "came to nothing: "}{self.outcome}.'
