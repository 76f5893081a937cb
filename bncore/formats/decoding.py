"""Bytes to text."""

from __future__ import annotations

from bncore.formats.problems import Problems


def is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def encoding(data: bytes, file: str) -> str:
    """The codec of these bytes: UTF-8, UTF-16 or Windows-1252. It keeps a byte-order mark."""
    # Importing the library takes longer than a whole query, so UTF-8 does without it.
    if is_utf8(data):
        return "utf-8"
    from charset_normalizer import from_bytes

    # Tables of numbers look like noise, so no reading is rejected for its looks.
    best = from_bytes(data, cp_isolation=["utf_16", "cp1252"], threshold=1e9).best()
    if best is None:
        Problems(file).fail("this is not text in UTF-8, UTF-16 or Windows-1252")
    return {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(data[:2], "cp1252")


def decode(data: bytes, file: str, codec: str = "") -> str:
    """The text without a byte-order mark, with `\\n` for every line end."""
    try:
        text = data.decode(codec or encoding(data, file)).removeprefix("\ufeff")
    except (ValueError, LookupError) as error:
        Problems(file).fail(f"cannot decode the text: {error}")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
