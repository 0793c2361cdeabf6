"""The gamemaster's images, decoded and written afresh, so that nothing but their pixels is ever kept or served."""

import warnings
from hashlib import blake2s
from io import BytesIO
from typing import Literal

from PIL import Image, ImageOps, UnidentifiedImageError

from d6bridge.errors import Unreadable
from d6bridge.rules.setup.pictures import Picture

Use = Literal["ship", "portrait", "backdrop"]

MAX_IMAGE_BYTES = 30_000_000
MAX_PIXELS = 50_000_000
LONGEST_SIDE: dict[Use, int] = {"ship": 512, "portrait": 320, "backdrop": 1920}

_FORMATS = ("PNG", "JPEG", "WEBP")
_MOSTLY_CLEAR = 24  # of 255; a glow or a shadow any fainter is trimmed off
_SMALLEST_SIDE = 32


def picture_from(data: bytes, use: Use) -> Picture:
    """A ship with a clear background is trimmed to its hull."""
    image = _decoded(data, LONGEST_SIDE[use] * (2 if use == "ship" else 1), MAX_PIXELS)
    solid = image.getchannel("A").point(lambda alpha: 255 * (alpha > _MOSTLY_CLEAR))
    if not (hull := solid.getbbox()):
        raise Unreadable("That picture is blank: all of it is transparent.")
    is_cut_out = use == "ship" and solid.histogram()[0] > image.width * image.height / 20
    image = image.crop(hull) if is_cut_out else image
    body, shape = _encoded(image, LONGEST_SIDE[use]), round(min(100, max(0.01, image.width / image.height)), 3)
    # A ship is longer than it is wide, and one that is drawn lying down most often faces right.
    turns = 3 if is_cut_out and shape > 1.2 else 0
    return Picture(blake2s(body, digest_size=16).hexdigest(), shape, is_cut_out, turns, body)


def rewritten(data: bytes, most_bytes: float = MAX_IMAGE_BYTES) -> bytes:
    """An image that was a picture's already, perhaps made smaller."""
    side = max(LONGEST_SIDE.values())
    image = _decoded(data, side, side * side)
    while len(body := _encoded(image, side)) > most_bytes and side > _SMALLEST_SIDE:
        side = int(max(image.size) * 0.7)
    return body


def _decoded(data: bytes, side: int, most_pixels: int) -> Image.Image:
    too_large = f"That picture is past the limit of {most_pixels / 1e6:.0f} million pixels. Make it smaller."
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(BytesIO(data), formats=_FORMATS)
        if image.width * image.height > most_pixels:
            raise Image.DecompressionBombError
        image.draft(None, (side, side))
        ImageOps.exif_transpose(image, in_place=True)  # a phone's photograph is stored lying down
        if image.mode.startswith("I"):  # 16 bits of grey, which converting would clip to white
            image = image.convert("I").point(lambda grey: grey * (1 / 257))
        image = image.convert("RGBA")
    except UnidentifiedImageError:
        raise Unreadable("That is not a PNG, JPEG or WebP picture. Save it as one of those.") from None
    except Image.DecompressionBombError:
        raise Unreadable(too_large) from None
    except (OSError, SyntaxError, ValueError):
        raise Unreadable("That picture is damaged, or was cut short.") from None
    image.thumbnail((side, side))
    return image


def _encoded(image: Image.Image, side: int) -> bytes:
    image.thumbnail((side, side))
    image.save(file := BytesIO(), "WEBP", quality=78)
    return file.getvalue()
