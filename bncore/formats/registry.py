"""The formats, and how to tell them apart. A format's module is imported only when it is used."""

from __future__ import annotations

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from bncore.network import Network


@contextmanager
def collector_paused() -> Iterator[None]:
    """A reader's many small objects form no cycles, and searching them again and again is slow."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


class Format(NamedTuple):
    """`reader` and `writer` name modules of this package, with `read` and `write` functions."""

    name: str
    title: str
    extensions: tuple[str, ...]
    reader: str = ""
    writer: str = ""

    def read(self, data: bytes, file: str) -> Network:
        reader = import_module(f"bncore.formats.{self.reader}")
        with collector_paused():
            network: Network = reader.read(data, file)
        return network

    def write(self, network: Network) -> tuple[str, list[str]]:
        """The file's text, and notes on what it could not hold."""
        text, notes = import_module(f"bncore.formats.{self.writer}").write(network)
        return text, list(notes)


_XMLBIF_EXTENSIONS = (".xmlbif", ".xml", ".bifxml", ".xbif", ".xml03")

FORMATS = {
    entry.name: entry
    for entry in (
        Format("yaml", "YAML", (".yaml", ".yml"), "yaml.reader", "yaml.writer"),
        Format("bif", "BIF", (".bif",), "bif", "bif_writer"),
        Format("xmlbif", "XMLBIF", _XMLBIF_EXTENSIONS, "xmlbif", "xmlbif_writer"),
        Format("net", "Hugin", (".net", ".hugin"), "hugin", "hugin_writer"),
        Format("xdsl", "GeNIe", (".xdsl",), "xdsl", "xdsl_writer"),
        Format("dne", "Netica", (".dne", ".dnet"), "netica"),
        Format("dsc", "DSC", (".dsc",), "dsc"),
        Format("uai", "UAI", (".uai",), "uai"),
        Format("dot", "DOT", (".dot", ".gv"), writer="dot"),
        Format("mermaid", "Mermaid", (".mmd", ".mermaid"), writer="mermaid"),
    )
}

_PREAMBLE = r"(?:[\s\ufeff]++|(?://|[%#])[^\r\n]*+|/\*.*?\*/)*+"
_XML_PREAMBLE = r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+"
_NAME = r'(?:"[^"]*+"|[^\s{:"]++)'
_OPENINGS = {
    "xdsl": rf"{_XML_PREAMBLE}<smile\b",
    "xmlbif": r"<(?!<)",
    "dsc": r"(?:belief|diagnostic|trouble)\s+network\b(?!\s*:)"
    rf"|network\b[^{{}}]*+\{{[^{{}}]*+\}}{_PREAMBLE}(?:node|properties)\b",
    "bif": rf"(?:network|variable)\b{_PREAMBLE}(?:{_NAME}{_PREAMBLE})?\{{|probability\s*\(",
    "dne": rf"bnet\s+{_NAME}{_PREAMBLE}\{{",
    "net": rf"(?:net|class|(?:(?:discrete|continuous)\s+)?node)\b{_PREAMBLE}"
    rf"(?:{_NAME}{_PREAMBLE})?\{{",
    "uai": r"(?:BAYES|MARKOV)\s+[0-9#]",
}


def is_gzipped(path: str) -> bool:
    return path.lower().endswith(".gz")


def by_extension(path: str) -> Format | None:
    """The format that a file's name suggests, whatever its letter case, with or without `.gz`."""
    extension = PurePath(path.lower().removesuffix(".gz")).suffix
    return next((entry for entry in FORMATS.values() if extension in entry.extensions), None)


def detect(data: bytes, path: str) -> Format:
    """Go by content. The name only decides whose error message a broken file gets."""
    wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    head = data[: 2**18].decode("utf-16" if wide else "utf-8", "replace")
    preamble = re.match(_PREAMBLE, head, re.DOTALL)
    head = head[preamble.end() if preamble else 0 :]
    if re.match(r"(?:---\s+)?(?:format|name|about|nodes):\s", head):
        return FORMATS["yaml"]
    for name, opening in _OPENINGS.items():
        if re.match(opening, head, re.DOTALL):
            return FORMATS[name]
    return by_extension(path) or FORMATS["yaml"]
