"""A JSON request body that is encoded while it is sent, so that ten calls with one large file hold no ten copies."""

import base64
import json
import math
import secrets
from collections.abc import AsyncIterator

_SLICE = 3 * 2**16  # A multiple of three, so that the slices' base64 can be joined.


class JsonBody:
    """`bytes` anywhere in the document are sent as base64 strings."""

    def __init__(self, document: object) -> None:
        self._files: list[bytes] = []
        placeholder = secrets.token_hex()

        def set_aside(file: bytes) -> str:
            self._files.append(file)
            return placeholder

        self._texts = json.dumps(document, ensure_ascii=False, default=set_aside).encode().split(placeholder.encode())

    @property
    def headers(self) -> dict[str, str]:
        size = sum(map(len, self._texts)) + sum(4 * math.ceil(len(file) / 3) for file in self._files)
        return {"Content-Type": "application/json", "Content-Length": str(size)}

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for text, file in zip(self._texts, [*self._files, b""], strict=True):
            yield text
            for start in range(0, len(file), _SLICE):
                yield base64.b64encode(file[start : start + _SLICE])
