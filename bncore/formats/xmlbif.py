"""Reading XMLBIF 0.2 and 0.3, as JavaBayes, Weka, AIspace, aGrUM and pgmpy write it."""

from __future__ import annotations

from bncore.evidence import Finding
from bncore.formats.builder import Draft, Keyed, Row, Table
from bncore.formats.importer import Importer
from bncore.formats.numbers import flattened, read_numbers
from bncore.formats.problems import shortened
from bncore.formats.scanner import split_property
from bncore.formats.xml_tree import Element, parse_xml, xml_text
from bncore.network import Network
from bncore.text import parse_number


def read(data: bytes, file: str) -> Network:
    text = xml_text(data, file)
    importer = Importer(file, text)
    network = _network_element(parse_xml(text, importer), importer)
    importer.name = network.text_of("name")
    for element in network.all("variable"):
        _variable(element, importer)
    for element in network.children:
        if element.tag in ("definition", "probability"):
            _definition(element, importer)
        elif element.tag == "property":
            importer.attribute(None, *split_property(element.text), element.line)
        elif element.tag not in ("name", "variable"):
            importer.problem(f"<{shortened(element.tag)}> is not supported", element.line)
    return importer.build()


def _network_element(root: Element, importer: Importer) -> Element:
    version = shortened(root.get("version"))
    if root.tag == "xmlbif":
        message = f"UnBBayes's XMLBIF {version} is a different format, and is not supported"
        importer.fail(message, root.line, "save the network as Hugin .net")
    if root.tag != "bif":
        message = f"this XML is neither XMLBIF nor GeNIe's: it opens with <{shortened(root.tag)}>"
        importer.fail(message, root.line)
    if version and parse_number(version) not in (0.2, 0.3):
        importer.fail(f"XMLBIF version {version} is not supported, only 0.2 and 0.3", root.line)
    networks = root.all("network")
    if len(networks) != 1:
        importer.fail(f"the file must hold one network, not {len(networks)}", root.line)
    return networks[0]


def _variable(element: Element, importer: Importer) -> None:
    name = element.text_of("name")
    kind = (element.get("type") or element.text_of("type") or "nature").lower()
    if kind not in ("nature", "discrete", "chance"):
        importer.refuse(name, f"a {shortened(kind)} node", element.line)
        return
    draft = importer.add(Draft(name, element.line))
    states = draft.states = []
    for child in element.children:
        if child.tag in ("outcome", "value"):
            states.append(child.text)
        elif child.tag == "property":
            importer.attribute(draft, *split_property(child.text), child.line)
        elif child.tag == "observed" and child.text:
            importer.observe(Finding(name, child.text), child.line)


def _definition(element: Element, importer: Importer) -> None:
    name = element.text_of("for")
    if len(element.all("for")) != 1:
        importer.problem("a table must be <FOR> exactly one node", element.line)
    elif not importer.is_refused(name):
        parents = [given.text for given in element.all("given")]
        importer.define(name, parents, _table(element, name, importer), element.line)


def _table(element: Element, name: str, importer: Importer) -> Table | None:
    """In a PROBABILITY, the node's own state runs slowest; in a DEFINITION, fastest."""
    for child in element.children:
        if child.tag not in ("for", "given", "table", "entry", "default", "property"):
            message = f"{shortened(name)}: <{shortened(child.tag)}> is not supported"
            importer.problem(message, child.line)
    tables, defaults = element.all("table"), element.all("default")
    for second in (*tables[1:2], *defaults[1:2]):
        importer.problem(f"{shortened(name)} has a second {second.tag}", second.line)
    rows = [_row(entry) for entry in element.all("entry")]
    if not tables:
        return Keyed(rows, element.line, _row(defaults[0]) if defaults else None)
    table = read_numbers(tables[0].raw, tables[0].line, name, importer)
    if table and element.tag == "probability":
        table = table._replace(child_slowest=True)
    return Keyed(rows, element.line, table) if table and rows else table


def _row(entry: Element) -> Row:
    key = [value.text for value in entry.all("value")]
    return Row(key, flattened(entry.text_of("table")), entry.line)
