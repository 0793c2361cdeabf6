"""Drawing a class of ship from its design. Its name settles whatever the design leaves open, so it never changes."""

from collections.abc import Callable
from functools import lru_cache
from hashlib import blake2s
from math import log2, sqrt
from random import Random

from d6bridge.table.views.designs import Design, Role
from d6bridge.web.plot.drawing import Drawing, Pen, Shape, Tone, box, disc, pod, spaced, turned, width_at

# fmt: off
# The right-hand sides of hulls, from bow to stern, with 1 for the full beam.
_SPEAR = [(.06, -100), (.36, -58), (.3, -52), (.62, -2), (.54, 4), (1, 58), (1, 72), (.66, 76), (.6, 90)]
_HAMMER = [(.3, -100), (.86, -90), (.92, -66), (.42, -54), (.42, -16), (.7, -6), (.7, 34), (1, 46), (1, 80), (.72, 90)]
_FORK = [(.16, -58), (.2, -100), (.42, -94), (.7, -44), (.7, -6), (.56, 2), (.56, 18), (1, 40), (1, 74), (.7, 90)]
_WHALE = [(.1, -100), (.36, -90), (.6, -66), (.8, -30), (.96, 10), (1, 40), (.9, 66), (.7, 82), (.56, 90)]
_ANVIL = [(.34, -100), (.6, -80), (.6, -46), (.92, -36), (.92, 8), (.66, 16), (.66, 36), (1, 46), (1, 82), (.8, 90)]
_DELTA = [(.04, -100), (.66, -8), (.54, 0), (.54, 10), (.84, 16), (1.26, 72), (1.08, 84), (.62, 76), (.56, 90)]
_DIRK = [(.08, -100), (.7, -52), (.56, -44), (.56, -26), (1.1, -6), (1.1, 24), (.7, 32), (1, 56), (1, 80), (.7, 88)]
_MALLET = [(.7, -100), (1.3, -92), (1.3, -76), (.5, -64), (.5, -26), (.9, -16), (.9, 26), (.6, 36), (1, 56), (1, 88)]
_CLAW = [(.2, -76), (.36, -100), (.7, -96), (1.16, -54), (1.16, -36), (.5, -24), (.5, 30), (1, 42), (1, 78), (.7, 88)]
_FLATTOP = [(.62, -100), (.8, -90), (.8, -44), (1, -32), (1, 56), (.84, 66), (.84, 90)]
_TEARDROP = [(.06, -100), (.34, -88), (.62, -62), (.86, -24), (1, 18), (.94, 52), (.72, 76), (.46, 88)]
_SAUCER = [(.2, -72), (.56, -58), (.86, -30), (1, 6), (.94, 40), (.74, 68), (.46, 84)]
_BEETLE = [(.3, -62), (.7, -52), (.82, -20), (1, -10), (1, 50), (.76, 62), (.7, 84)]
_MANTA = [(.22, -70), (.5, -40), (.94, -18), (1, 26), (.84, 44), (.56, 48), (.5, 84)]

# Wings, with 1 for the full span.
_WINGS: list[Shape] = [
    [(0, -34), (1, 52), (1, 76), (0, 66)],
    [(0, 22), (.5, 14), (1, -34), (1, 2), (.56, 62), (0, 72)],
    [(0, 8), (1, 26), (1, 54), (0, 70)],
    [(0, -12), (.36, 14), (1, 62), (1, 92), (.4, 58), (0, 64)],
    [(0, 0), (.5, -6), (.8, -34), (.88, -74), (1, -26), (.92, 22), (.56, 56), (0, 68)],
]

_FLAME = [(.8, 0), (1, .25), (0, 1), (-1, .25), (-.8, 0)]
_BRIDGE = [(.45, -1), (1, -.2), (1, .5), (.5, .6), (.5, 1.5)]
# fmt: on


@lru_cache(maxsize=256)
def drawing_of(name: str, design: Design) -> Drawing:
    yard = _Yard(name, design)
    _BUILDERS[design.role](yard)
    return yard.drawing(f"hull-{blake2s(repr((name, design)).encode(), digest_size=4).hexdigest()}")


class _Yard(Pen):
    """A pen that knows the parts that ships have in common."""

    def __init__(self, name: str, design: Design) -> None:
        super().__init__()
        self.design, self.whim = design, Random(name.casefold())

    def side(self, choices: list[Shape], beam: float) -> Shape:
        """One of these outlines, with its waist moved fore or aft."""
        shift, beam = self.whim.uniform(-14, 14), beam * self.whim.uniform(0.88, 1.12)
        return [(x * beam, y + shift * (1 - (y / 100) ** 2)) for x, y in self.whim.choice(choices)]

    def stripe(self, side: Shape, top: float, depth: float) -> None:
        self.body("paint", [(width_at(side, y), y) for y in (top, top + depth / 2, top + depth)])

    def plating(self, side: Shape, top: float, seams: int) -> None:
        for y in spaced(top, 84, seams):
            self.one("seam", box(0, y, y + 1, width_at(side, y)))

    def deck(self, side: Shape, top: float, bottom: float, share: float) -> None:
        """A raised deck that follows the hull's lines."""
        edge = [(width_at(side, y) * share, y) for y in spaced(top, bottom, 4)]
        self.body("deck", [(edge[0][0] * 0.4, top), *edge, (edge[-1][0] * 0.7, bottom)])

    def bridge(self, y: float, size: float) -> None:
        self.body("tower", [(across * size, y + along * size) for across, along in _BRIDGE])
        self.one("light", box(0, y - size * 0.5, y - size * 0.5 + 2, size * 0.5))

    def canopy(self, y: float, size: float) -> None:
        self.one("gun", pod(0, y, y + size * 4.4, size))

    def engines(self, half_width: float, count: int, stern: float = 88) -> None:
        for x in spaced(-half_width, half_width, count)[count // 2 :]:
            self.engine(x, stern, half_width / count * 0.82)

    def engine(self, x: float, y: float, radius: float) -> None:
        """A faster ship has a longer flame."""
        self.pair("frame", box(x, y - 10, y + 9, radius, 1))
        reach = 12 + 3.4 * min(self.design.speed, 12)
        self.pair("plume", [(x + across * radius * 1.15, y + 8 + along * reach) for across, along in _FLAME])
        self.pair("flame", [(x + across * radius * 0.6, y + 8 + along * reach / 2) for across, along in _FLAME])

    def turret(self, x: float, y: float, size: float) -> None:
        self.pair("gun", disc(x, y, size, 6))
        for barrel in (-0.4, 0.4) if x else (0.4,):
            self.pair("gun", box(x + barrel * size, y - size * 2.5, y, max(0.6, size * 0.16)))

    def armament(self, side: Shape, top: float, bottom: float, size: float) -> None:
        design = self.design
        for y in spaced(top + 14, 66, _shown(design.broadside, 9)):
            edge = width_at(side, y)
            self.pair("tower", box(edge - 1, y - size * 0.7, y + size * 0.7, size * 0.6))
            self.pair("gun", box(edge + size * 0.5, y - 1, y + 1, size))
        for y in spaced(top, bottom, _shown(design.turrets + design.forward, 4)):
            is_wide = width_at(side, y) > size * 5.5 and design.turrets + design.forward > 12
            self.turret(width_at(side, y) * 0.42 * is_wide, y, size)


def _shown(guns: int, most: int) -> int:
    """Each gun that is drawn stands for more than the last."""
    return min(most, guns, round(sqrt(guns) * 1.3))


def _warship(yard: _Yard) -> None:
    bulk = min(3.5, max(0, log2(yard.design.length_m / 300)))
    side = yard.side([_SPEAR, _HAMMER, _FORK, _WHALE, _ANVIL, _DELTA], 34 + 4 * bulk)
    bow = side[0][1]
    yard.body("frame", [(width_at(side, y) * 0.8 + 3, y) for y in (bow + 24, 0, 60, 84)])
    yard.body("hull", side)
    yard.stripe(side, bow + 14, 9)
    yard.stripe(side, 60, 5)
    yard.plating(side, bow + 20, 6 + round(bulk * 2))
    yard.deck(side, bow + 34, 80, 0.5)
    yard.bridge(yard.whim.uniform(42, 56), 12 - bulk * 0.7)
    yard.armament(side, bow + 30, 32, 5 - bulk * 0.4)
    yard.engines(side[-1][0], 3 + round(bulk * 0.7))


def _escort(yard: _Yard) -> None:
    side = yard.side([_DIRK, _MALLET, _CLAW], 21)
    yard.body("hull", side)
    out = yard.whim.uniform(35, 45)
    if yard.design.speed >= 7:  # engines on outriggers
        top = yard.whim.uniform(6, 40)
        yard.pair("frame", [(0, top + 4), (out, top + 24), (out, top + 42), (0, top + 34)])
        yard.pair("hull", pod(out, top, 84, 7))
        yard.pair("paint", box(out, top + 18, top + 28, 7))
        yard.engine(out, 82, 5)
    else:
        yard.pair("hull", [(10, 40), (out, 62), (out, 84), (10, 76)])
        yard.pair("paint", [(out - 6, 57), (out, 62), (out, 84), (out - 6, 82)])
    yard.stripe(side, -72, 8)
    yard.plating(side, -60, 5)
    yard.deck(side, -62, 78, 0.55)
    yard.bridge(yard.whim.uniform(44, 60), 10)
    yard.armament(side, -64, 30, 5)
    yard.engines(side[-1][0], 2)


def _carrier(yard: _Yard) -> None:
    side = yard.side([_FLATTOP], 42)
    lane = width_at(side, -90) * 0.5
    yard.body("hull", side)
    yard.stripe(side, -88, 7)
    yard.plating(side, -70, 7)
    yard.pair("seam", box(lane, -100, 52, lane * 0.55))
    for y in spaced(-96, 48, 9):
        yard.pair("light", box(lane, y - 3, y + 3, 1))
    yard.one("deck", box(0, 56, 84, lane * 1.5, 5))
    yard.bridge(64, 10)
    yard.armament(side, -60, 40, 3.6)
    yard.engines(side[-1][0], 4)


def _hauler(yard: _Yard) -> None:
    """A cab and an engine room, with the cargo slung on a spine between them."""
    whim = yard.whim
    beam, rows, load = whim.uniform(28, 40), whim.randint(3, 5), whim.choice(("crates", "tanks", "hold"))
    yard.one("frame", box(0, -76, 70, 8))
    cab = [(8, -100), (whim.uniform(15, 24), -90), (20, -72), (10, -64)]
    yard.body("hull", cab)
    yard.bridge(-86, 8)
    yard.body("hull", [(12, 56), (beam * 0.8, 64), (beam * 0.8, 82), (beam * 0.6, 90)])
    yard.one("paint", box(0, 70, 76, beam * 0.8))
    depth = 112 / rows / 2
    if load == "hold":
        yard.one("hull", box(0, -60, 54, beam, 12))
    for y in spaced(-59, 53, rows):
        yard.one("frame", box(0, y - 3, y + 3, beam * 0.8))
        if load == "tanks":
            yard.pair("deck", disc(depth + 5, y, depth, 12))
            yard.pair("tower", disc(depth + 5, y, depth * 0.4))
        elif load == "hold":
            yard.one("deck", box(0, y - depth + 4, y + depth - 4, beam * 0.66, 3))
        else:
            for x in spaced(5, beam + 5, 2):
                for hand in (x, -x):
                    crate = box(hand, y - depth + 2, y + depth - 2, beam / 4 - 1)
                    yard.one(whim.choice(("hull", "deck", "paint", "deck")), crate)
    for y in (-72, 66)[: _shown(yard.design.forward + yard.design.broadside + yard.design.turrets, 2)]:
        yard.turret(0, y, 4)
    yard.engines(beam * 0.6, 2)


def _liner(yard: _Yard) -> None:
    side = yard.side([_TEARDROP, _WHALE], 27)
    yard.pair("hull", [(10, 24), (46, 74), (46, 92), (10, 74)])
    yard.pair("paint", [(38, 63), (46, 74), (46, 92), (38, 88)])
    yard.body("hull", side)
    yard.stripe(side, -78, 8)
    yard.deck(side, -58, 74, 0.62)
    for y in spaced(-44, 62, 10):
        yard.pair("light", box(width_at(side, y) * 0.8, y - 2, y + 2, 1))
    yard.bridge(-28, 9)
    yard.armament(side, 4, 60, 4)
    yard.engines(side[-1][0], 2)


def _freighter(yard: _Yard) -> None:
    """Broad and blunt, with a neck for its cockpit."""
    side = yard.side([_SAUCER, _BEETLE, _MANTA], 64)
    beam = width_at(side, 14)
    yard.body("hull", side)
    neck = yard.whim.uniform(13, 22)
    yard.one("deck", pod(0, -100, 76, neck))
    yard.one("gun", [(-neck * 0.3, -92), (neck * 0.3, -92), (neck * 0.62, -76), (-neck * 0.62, -76)])
    yard.stripe(side, yard.whim.uniform(-36, -20), 11)
    yard.plating(side, -20, 3)
    if yard.whim.random() < 0.5:
        yard.pair("deck", box(beam - 4, -26, 56, 13, 6))
        yard.pair("tower", box(beam - 4, 6, 24, 7, 2))
    else:
        for y in (10, 38):
            yard.pair("deck", box(beam * 0.6, y - 10, y + 10, beam * 0.17, 3))
    for y in (6, 50)[: _shown(yard.design.turrets + yard.design.broadside, 2)]:
        yard.turret(0, y, 10)
    if yard.design.forward:
        yard.pair("tower", box(neck + 7, -88, -50, 2))
    yard.engines(side[-1][0], yard.whim.randint(2, 3), 82)


def _shuttle(yard: _Yard) -> None:
    side = yard.side([_TEARDROP, _WHALE, _FLATTOP], 33)
    span, root = yard.whim.uniform(54, 76), yard.whim.uniform(-24, 24)
    yard.pair("hull", [(20, root), (span, 52), (span, 80), (20, 68)])
    yard.pair("paint", box(span, 40, 86, 4, 2))
    yard.body("hull", side)
    yard.stripe(side, -34, 10)
    yard.deck(side, -14, 76, 0.6)
    yard.one("tower", pod(0, 30, 92, 4))
    yard.body("gun", [(width_at(side, y) * 0.62, y) for y in (-80, -70, -56)])
    if yard.design.forward:
        yard.pair("tower", box(span * 0.72, 0, 50, 2))
    yard.engines(side[-1][0] + 4, 2, 84)


def _fighter(yard: _Yard, girth: float = 13) -> None:
    whim = yard.whim
    span, nose = whim.uniform(60, 86), whim.uniform(-100, -84)
    wing = [(x * span, y) for x, y in whim.choice(_WINGS)]
    yard.pair("hull", wing)
    tip = [y for x, y in wing if x == span]
    yard.pair("paint", pod(span - 3, min(tip) - 8, max(tip) + 10, 5))
    fuselage = [(3, nose), (girth, -24), (girth * 1.2, 60), (girth * 0.6, 80)]
    yard.body("hull", fuselage)
    yard.body("deck", fuselage)
    yard.canopy(whim.uniform(-40, -10), girth * 0.6)
    if yard.design.forward:
        yard.pair("tower", box(span - 3, min(tip) - 42, min(tip), 1.6))
    if yard.design.forward > 1:
        yard.pair("tower", box(girth + 7, -46, 20, 1.6))
    if yard.design.turrets:
        yard.turret(0, 50, 8)
    if girth > 13 or whim.random() < 0.6:
        out = girth + whim.uniform(10, 20)
        yard.pair("hull" if girth > 13 else "deck", pod(out, whim.uniform(-30, 24) - girth, 80, girth * 0.62))
        yard.engine(out, 76, girth * 0.55)
    else:
        yard.engine(0, 78, 10)


def _station(yard: _Yard) -> None:
    arms = yard.whim.choice((3, 4, 6, 8))
    rim = yard.whim.uniform(62, 74)
    outer, inner = disc(0, 0, rim, 24), disc(0, 0, rim - 15, 24)
    yard.one("hull", [*outer, outer[0], inner[0], *inner[::-1]])
    for angle in spaced(0, 360, arms):
        parts: list[tuple[Tone, Shape]] = [
            ("frame", box(0, -90, 0, 6)),
            ("deck", box(0, -94, -rim + 20, 14, 5)),
            ("tower", box(0, -rim - 6, -rim + 10, 7, 2)),
        ]
        if yard.design.forward + yard.design.broadside + yard.design.turrets:
            parts += [("gun", box(x, -104, -rim, 1.4)) for x in (-3, 3)]
        for tone, shape in parts:
            yard.one(tone, [turned(point, angle) for point in shape])
        yard.one("paint", [turned(point, angle + 180 / arms) for point in box(0, -rim + 1, -rim + 15, 6)])
    hub: dict[Tone, float] = {"hull": 36, "deck": 27, "tower": 15, "light": 5}
    for tone, radius in hub.items():
        yard.one(tone, disc(0, 0, radius, arms * 2 if arms < 6 else arms))


_BUILDERS: dict[Role, Callable[[_Yard], None]] = {
    "station": _station,
    "warship": _warship,
    "escort": _escort,
    "carrier": _carrier,
    "hauler": _hauler,
    "liner": _liner,
    "freighter": _freighter,
    "shuttle": _shuttle,
    "bomber": lambda yard: _fighter(yard, girth=21),
    "fighter": _fighter,
}
