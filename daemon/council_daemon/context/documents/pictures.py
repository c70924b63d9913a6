"""Pictures, in a form and at a size that a model can read."""

import io
import itertools
import math
from collections.abc import Iterable, Iterator

from PIL import Image, ImageOps, ImageSequence

from council_daemon.context.documents import caveats
from council_daemon.context.documents.reading import MAX_PICTURES, MAX_PIXELS, Converted
from council_daemon.faults import Fault, install_extra
from council_daemon.language import _

MAX_SIDE = 8000
MAX_BYTES = 7 * 2**20
"""Base64 makes that just under the API's 10 MB. A picture that is larger, by this or by its side, is scaled down."""

_SCALED_SIDE = 2576
_SLICE = 1500
"""Vendors shrink a picture until its longer side is about this, which would make a long screenshot illegible."""
_OVERLAP = 80
"""A line of text that one slice cuts is whole in the next."""
_TAKEN_AS_THEY_ARE = ("PNG", "JPEG")
"""Every vendor takes these two. xAI and Google refuse a GIF."""
_TIFF_SUBFILE_TYPE = 254


def read(content: bytes) -> Converted:
    """A picture goes as it is, unless a model could not read it or it holds a camera's data, such as the place."""
    picture = _open(content)
    kind, too_large = picture.format or "", max(picture.size) > MAX_SIDE or len(content) > MAX_BYTES
    if kind == "TIFF":
        pages = (page for page in ImageSequence.Iterator(picture) if not _is_thumbnail(page))
        return as_pictures(piece for page in pages for piece in _readable(page))

    is_moving = kind in ("PNG", "GIF", "WEBP") and getattr(picture, "is_animated", False)
    _load(picture)
    has_camera_data = picture.getexif() or picture.info.get("xmp")
    if kind in _TAKEN_AS_THEY_ARE and not (too_large or has_camera_data or is_moving or _is_long(picture)):
        return Converted(media_type=Image.MIME[kind])
    return as_pictures(_readable(picture), [caveats.first_pictures(1)] * is_moving)


def as_pictures(pictures: Iterable[Image.Image], told: Iterable[str] = ()) -> Converted:
    copies = [_jpeg(picture) for picture in itertools.islice(pictures, MAX_PICTURES + 1)]
    told = [*told, *[caveats.first_pictures(MAX_PICTURES)] * (len(copies) > MAX_PICTURES)]
    del copies[MAX_PICTURES:]
    return Converted(media_type="image/jpeg", copies=tuple(copies), pages=len(copies), caveats=tuple(told))


def slices(picture: Image.Image) -> Iterator[Image.Image]:
    """The picture at a size that every vendor takes: whole, or in overlapping slices if it is long."""
    if not _is_long(picture):
        picture.thumbnail((_SCALED_SIDE, _SCALED_SIDE))
        yield picture
        return
    is_tall = picture.height > picture.width
    picture.thumbnail((_SLICE, picture.height) if is_tall else (picture.width, _SLICE))
    across, length = sorted(picture.size)
    count = math.ceil((length - _OVERLAP) / (_SLICE - _OVERLAP))
    step = math.ceil((length - _OVERLAP) / count)
    for start in range(0, count * step, step):
        end = min(start + step + _OVERLAP, length)
        yield picture.crop((0, start, across, end) if is_tall else (start, 0, end, across))


def _open(content: bytes) -> Image.Image:
    """The type comes from the content, since files saved from the web often carry the wrong suffix."""
    formats = [*_TAKEN_AS_THEY_ARE, "GIF", "WEBP", "AVIF", "BMP", "TIFF"]
    if content[4:8] == b"ftyp" and b"avif" not in content[8:32]:
        try:
            import pillow_heif
        except ModuleNotFoundError:  # Every decoder of HEIC is copyleft, so none comes by default.
            remedy = install_extra("heic") + " " + _("Or export it as JPEG.")
            raise Fault(
                _("Reading it needs %(name)s, which is not installed here.", name="pillow-heif"), remedy
            ) from None
        pillow_heif.register_heif_opener()
        formats = ["HEIF"]
    Image.MAX_IMAGE_PIXELS = None  # A JPEG of any size can be decoded small, so the limit is applied after `draft`.
    return Image.open(io.BytesIO(content), formats=formats)


def _load(picture: Image.Image) -> None:
    picture.draft(None, (_SCALED_SIDE, _SCALED_SIDE))
    if picture.width * picture.height > MAX_PIXELS:
        cause = _("It is over the limit of %(number)s megapixels.", number=MAX_PIXELS // 10**6)
        raise Fault(cause, _("Scale it down, or crop it."))
    picture.load()


def _is_thumbnail(page: Image.Image) -> bool:
    return page.tell() > 0 and bool(page.getexif().get(_TIFF_SUBFILE_TYPE, 0) & 1)


def _is_long(picture: Image.Image) -> bool:
    across, length = sorted(picture.size)
    return length > max(2.5 * across, 2000)


def _readable(picture: Image.Image) -> Iterator[Image.Image]:
    _load(picture)
    upright = ImageOps.exif_transpose(picture)
    if upright.mode.startswith("I"):  # Sixteen bits of grey, which `convert` would clip to white.
        upright = upright.convert("I").point(lambda grey: grey / 256).convert("L")
    return slices(upright.convert({"1": "L", "P": "RGBA"}[upright.mode]) if upright.mode in ("1", "P") else upright)


def _jpeg(picture: Image.Image) -> bytes:
    """On white, and with none of the original's data."""
    layer, plain = picture.convert("RGBA"), Image.new("RGB", picture.size, "white")
    plain.paste(layer, mask=layer)
    plain.save(saved := io.BytesIO(), "JPEG", quality=88)
    return saved.getvalue()
