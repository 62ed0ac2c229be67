"""Conversion alone: bytes in, Markdown out."""

from __future__ import annotations

import json
from functools import lru_cache

from . import _native
from ._filters import Mode
from ._options import make_client
from ._records import FetchResult, fetch_result


def extract(
    data: bytes | bytearray | memoryview | str,
    url: str | None = None,
    *,
    content_type: str | None = None,
    mode: Mode = "readable",
    max_response_bytes: int | str | None = None,
    max_pdf_bytes: int | str | None = None,
    max_pdf_pages: int | None = None,
) -> FetchResult:
    """Converts a whole page, PDF or text file as a fetch would. It reads no setting and opens no connection.

    `url` makes links absolute. Without `content_type`, the first bytes decide. A failure is in the result's `error`.
    """
    if isinstance(data, str):
        # The byte order mark beats whatever charset the markup still declares.
        data = data.removeprefix("\ufeff").encode("utf-8-sig", errors="replace")
    elif isinstance(data, bytearray | memoryview):
        data = bytes(data)
    client = _client(max_response_bytes, max_pdf_bytes, max_pdf_pages)
    request = json.dumps({"url": url or None, "content_type": content_type, "mode": mode})
    record, content = client.extract(data, request)
    result = fetch_result(json.loads(record))
    result.content = content
    return result


@lru_cache(maxsize=8)
def _client(response_bytes: int | str | None, pdf_bytes: int | str | None, pdf_pages: int | None) -> _native.Client:
    caps = {"max_response_bytes": response_bytes, "max_pdf_bytes": pdf_bytes, "max_pdf_pages": pdf_pages}
    return make_client({"read_environment": False, "read_settings": False, **caps})[0]
