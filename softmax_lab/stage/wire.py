"""A message with arrays in it, as bytes. `web/wire.js` reads it.

Four bytes give the length of a JSON header, and the arrays follow it. In the header each
array stands as {"$array": [type, offset, length]}.
"""

import json
import struct
from typing import Any

import numpy as np


def pack(message: dict[str, Any]) -> bytes:
    body = bytearray()

    def place(array: np.ndarray) -> dict[str, Any]:
        reference = {"$array": [array.dtype.name, len(body), array.size]}
        body.extend(array.tobytes())
        return reference

    header = json.dumps(message, default=place, allow_nan=False, separators=(",", ":")).encode()
    return struct.pack("<I", len(header)) + header + body
