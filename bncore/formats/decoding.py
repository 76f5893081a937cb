"""Bytes to text."""

from __future__ import annotations

from bncore.formats.problems import Problems

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes, file: str) -> str:
    """UTF-8, UTF-16 or Windows-1252, in that order of preference. Line ends become `\\n`."""
    text = data.decode() if data.isascii() else _decode_any(data, file)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode_any(data: bytes, file: str) -> str:
    from charset_normalizer import from_bytes

    # Tables of numbers look like noise, so no reading is rejected for its looks.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    if not readings:
        Problems(file).fail("this is not text in UTF-8, UTF-16 or Windows-1252")
    best = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))
    return str(best).removeprefix("\ufeff")
