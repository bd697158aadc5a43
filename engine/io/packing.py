"""Arrays as text, for a saved moment: little-endian, compressed with zlib, in Base64."""

import base64
import zlib

import numpy as np

from ..core.fields import describe
from ..core.random_source import Numbers
from ..errors import InputError

_STORED_AS = {"b": "u1", "u": "u1", "i": "<i4", "f": "<f8"}


def pack(values: Numbers) -> str:
    data = values.astype(_STORED_AS[values.dtype.kind]).tobytes()
    return base64.b64encode(zlib.compress(data)).decode()


def unpack(text: object, like: Numbers, most: int) -> Numbers:
    """Up to `most` items, each of the shape and type of `like`."""
    if not isinstance(text, str):
        raise InputError(f"must be text in quotes, not {describe(text)}")
    stored, inflater = np.dtype(_STORED_AS[like.dtype.kind]), zlib.decompressobj()
    try:
        data = inflater.decompress(base64.b64decode(text), most * like.size * stored.itemsize + 1)
        items = np.frombuffer(data, stored).reshape(-1, *like.shape).astype(like.dtype)
    except (ValueError, zlib.error):
        items = None
    if items is None or not inflater.eof or len(items) > most:
        raise InputError("is damaged, or does not fit this scenario")
    return items
