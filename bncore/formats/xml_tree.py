"""A small XML tree that knows its lines. Entities are refused, and nothing is fetched."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import cache
from xml.parsers import expat

from bncore import limits
from bncore.formats.decoding import decode, is_utf8
from bncore.formats.problems import MOST_PARTS, Problems, shortened
from bncore.progress import checkpoint

# XMLBIF 0.2 has its declaration in capitals, which no parser takes.
_DECLARATION = re.compile(r"\s*<\?xml\s[^>]*>", re.IGNORECASE)
_CODE_PAGE = re.compile(
    rb"""<\?xml\s[^>]*?encoding=["']((?:iso|windows|cp|koi|gb|big5|shift|euc)[\w-]*)""",
    re.IGNORECASE,
)
_NOT_CP1252 = re.compile(rb"[\x81\x8d\x8f\x90\x9d]")
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_PIECE = 2**16
_MOST_DECLARED_ATTRIBUTES = 200


class Element:
    """Tags are in lower case, without any namespace prefix."""

    __slots__ = ("attributes", "children", "line", "parts", "tag")

    def __init__(self, tag: str, attributes: dict[str, str], line: int) -> None:
        self.tag = tag
        self.attributes = attributes
        self.line = line
        self.children: list[Element] = []
        self.parts: list[str] = []

    @property
    def raw(self) -> str:
        return "".join(self.parts)

    @property
    def text(self) -> str:
        return "".join(self.parts).strip()

    def get(self, name: str) -> str:
        return self.attributes.get(name) or self.attributes.get(name.upper(), "")

    def all(self, *tags: str) -> list[Element]:
        return [child for child in self.children if child.tag in tags]

    def text_of(self, tag: str) -> str:
        for child in self.children:
            if child.tag == tag:
                return child.text
        return ""

    def within(self, *tags: str) -> Iterator[Element]:
        """The children, and those of any child with one of these tags, at any depth."""
        for child in self.children:
            yield child
            if child.tag in tags:
                yield from child.within(*tags)


def xml_text(data: bytes, file: str) -> str:
    """Editors save as UTF-8 without changing the declaration, and GeNIe calls cp1252 Latin-1."""
    declared = _CODE_PAGE.match(data[:200])
    codec = declared[1].decode().lower() if declared and not is_utf8(data) else ""
    return decode(
        data, file, "" if codec == "iso-8859-1" and not _NOT_CP1252.search(data) else codec
    )


def parse_xml(text: str, problems: Problems, ignored: Container[str] = ()) -> Element:
    """The root element. Below its children's children, those with an `ignored` tag are left out."""
    if declaration := _DECLARATION.match(text):
        text = "\n" * declaration[0].count("\n") + text[declaration.end() :]
    parser = expat.ParserCreate()
    parser.buffer_text = parser.specified_attributes = True
    stack = _grow_tree(parser, problems, ignored)
    _guard(parser, problems)
    try:
        start = 0
        while start < len(text):
            checkpoint(start / len(text), "reading")
            # Expat rescans a token that is cut, so the pieces grow to keep the time linear.
            end = start + max(_PIECE, start // 8)
            parser.Parse(text[start:end], False)
            start = end
        parser.Parse("", True)
    except expat.ExpatError as error:
        problems.fail(f"the XML is broken: {expat.ErrorString(error.code)}", error.lineno)
    return stack.pop().children[0]  # the parser must not keep the tree alive


def _grow_tree(
    parser: expat.XMLParserType, problems: Problems, ignored: Container[str]
) -> list[Element]:
    """The stack of open elements, whose first stands for the document."""
    stack = [Element("", {}, 0)]
    nowhere = Element("", {}, 0)
    plain = cache(lambda tag: tag.rpartition(":")[2].lower())
    count = nodes = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count, nodes
        count += 1
        if count > MOST_PARTS:
            problems.too_many_parts("elements", parser.CurrentLineNumber)
        if len(stack) > limits.NESTING:
            problems.too_deep(parser.CurrentLineNumber)
        if tag in ignored and len(stack) > 3:
            stack.append(nowhere)
            return
        element = Element(plain(tag), attributes, parser.CurrentLineNumber)
        if element.tag == "variable" or stack[-1].tag == "nodes":
            nodes += 1
            if nodes > limits.NODES:
                problems.too_many_nodes(element.line)
        stack[-1].children.append(element)
        stack.append(element)
        parser.CharacterDataHandler = element.parts.append

    def end(_: str) -> None:
        stack.pop()
        parser.CharacterDataHandler = stack[-1].parts.append

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    return stack


def _guard(parser: expat.XMLParserType, problems: Problems) -> None:
    declared = iter(range(_MOST_DECLARED_ATTRIBUTES))

    def entity(name: str, *_: object) -> None:
        message = f"XML entities are not supported, and the file has {shortened(name)!r}"
        problems.fail(message, parser.CurrentLineNumber)

    def attribute(*_: object) -> None:
        if next(declared, None) is None:
            problems.fail("the DOCTYPE declares too many attributes", parser.CurrentLineNumber)

    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    parser.AttlistDeclHandler = attribute


def escaped(text: str) -> str:
    """The text as XML content, or as an attribute's value between double quotes."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _NOT_XML.sub("\ufffd", text.replace('"', "&quot;"))
