"""Reading GeNIe's .xdsl."""

from __future__ import annotations

import re

from bncore.evidence import Finding
from bncore.formats.builder import Certain, Draft, Noisy, Row, Table
from bncore.formats.importer import AGRUM_NOTE, Importer, whole_number
from bncore.formats.numbers import first_parent_fastest, read_numbers
from bncore.formats.problems import one_line, shortened
from bncore.formats.xml_tree import Element, parse_xml, xml_text
from bncore.network import Network
from bncore.text import count, listing, parse_number

# Each kind of node, and the element that holds its table.
_TABLES = {"cpt": "probabilities", "deterministic": "resultingstates", "noisymax": "parameters"}
_UNSUPPORTED = {
    "equation": "an equation node",
    "mau": "a multi-attribute utility node",
    "noisyadder": "a noisy-adder node (noisyadder)",
}
_DECORATION = frozenset(("interior", "outline", "font", "position", "barchart"))
# The last release of aGrUM that is known to write the first parent fastest.
_KNOWN_AGRUM = (3, 3)


def read(data: bytes, file: str) -> Network:
    text = xml_text(data, file)
    importer = Importer(file, text)
    root = parse_xml(text, importer, _DECORATION)
    if root.tag != "smile":
        importer.fail(f"expected <smile>, not <{shortened(root.tag)}>", root.line)
    importer.name = root.get("id")
    elements = [element for nodes in root.all("nodes") for element in nodes.children]
    elements = [element for element in elements if _is_supported(element, importer)]
    for dynamic in root.all("dynamic"):
        importer.problem("this is a dynamic network, which is not supported", dynamic.line)
    diagnostic = any(element.get("diagtype") == "observation" for element in elements)
    for element in elements:
        _declare(element, diagnostic, importer)
    backwards = _is_by_agrum(root, elements, importer)
    for element in elements:
        parents = importer.between_blanks(element.text_of("parents").split(), element.line)
        table = _table(element, parents, backwards, importer)
        importer.define(element.get("id"), parents, table, element.line)
    _surroundings(root, importer)
    return importer.build()


def _is_supported(element: Element, importer: Importer) -> bool:
    if element.get("dynamic"):
        importer.refuse(element.get("id"), "a dynamic node", element.line)
    elif element.tag not in _TABLES:
        kind = _UNSUPPORTED.get(element.tag, f"a {shortened(element.tag)} node")
        importer.refuse(element.get("id"), kind, element.line)
    else:
        return True
    return False


def _declare(element: Element, diagnostic: bool, importer: Importer) -> None:
    states = [state.get("id") or str(at) for at, state in enumerate(element.all("state"))]
    draft = importer.add(Draft(element.get("id"), element.line, states))
    draft.observable = not diagnostic or element.get("diagtype") == "observation"
    if element.get("diagtype") == "target" or element.get("target") in ("true", "1"):
        importer.target(draft.name, element.line)
    for own in element.all("property"):
        importer.attribute(draft, own.get("id"), own.text, own.line)


def _is_by_agrum(root: Element, elements: list[Element], importer: Importer) -> bool:
    """aGrUM writes the first parent fastest, against the format."""
    for genie in (child for own in root.all("extensions") for child in own.all("genie")):
        release = re.match(r"aGrUM\s*([0-9]{1,9})\.([0-9]{1,9})", genie.get("app"))
        if release and any(len(own.text_of("parents").split()) > 1 for own in elements):
            if (int(release[1]), int(release[2])) > _KNOWN_AGRUM:
                message = f"{release[0]} wrote this file, and the order of its rows is not known"
                importer.fail(message, genie.line, "save the network as BIF")
            importer.notes.append(AGRUM_NOTE)
            return True
    return False


def _table(
    element: Element, parents: list[str], backwards: bool, importer: Importer
) -> Table | None:
    name, tag = element.get("id"), _TABLES[element.tag]
    if len(element.all(tag)) != 1 or len(element.all("parents")) > 1:
        importer.problem(f"{shortened(name)} needs one table, in <{tag}>", element.line)
        return None
    (numbers,) = element.all(tag)
    if element.tag == "deterministic":
        return Certain(numbers.text.split(), numbers.line)
    if element.tag == "noisymax":
        return _noisy(element, parents, numbers, importer)
    table = read_numbers(numbers.raw, numbers.line, name, importer)
    if table and backwards:
        return first_parent_fastest(
            table, [len(importer.states_of(own)) for own in (*parents, name)]
        )
    return table


def _noisy(
    element: Element, parents: list[str], numbers: Element, importer: Importer
) -> Noisy | None:
    """A row for each state of each parent, in the order of `strengths`, and then the leak."""
    name, cells = element.get("id"), numbers.text.split()
    size = len(importer.states_of(name))
    if not size or not all(map(importer.states_of, parents)):
        return None
    needed = (sum(len(importer.states_of(parent)) for parent in parents) + 1) * size
    if len(cells) != needed:
        found = f"has {count(len(cells), 'parameter')}, and needs {needed:,}"
        importer.problem(f"{shortened(name)} {found}", numbers.line)
        return None
    keys = _strengths(element, parents, importer)
    rows = [
        Row(key, cells[position * size : (position + 1) * size], numbers.line)
        for position, key in enumerate([*keys, ()])
    ]
    return Noisy(rows[:-1], numbers.line, rows[-1])


def _strengths(element: Element, parents: list[str], importer: Importer) -> list[tuple[str, str]]:
    written = [whole_number(word) for word in element.text_of("strengths").split()]
    keys: list[tuple[str, str]] = []
    for parent in parents:
        states = importer.states_of(parent)
        order = written[len(keys) : len(keys) + len(states)] if written else range(len(states))
        if set(order) != set(range(len(states))):
            fault = f"its strengths must list each state of {shortened(parent)} once"
            importer.fail(f"{shortened(element.get('id'))}: {fault}", element.line)
        keys += [(parent, states[position or 0]) for position in order]
    if len(written) > len(keys):
        importer.problem(f"{shortened(element.get('id'))} has too many strengths", element.line)
    return keys


def _surroundings(root: Element, importer: Importer) -> None:
    """Names, comments, costs and cases."""
    for element in root.within("properties", "extensions", "cases"):
        if element.tag == "property":
            importer.attribute(None, element.get("id"), element.text, element.line)
        elif element.tag == "observationcost":
            _costs(element, importer)
        elif element.tag == "case" and element.all("evidence"):
            _case(element, importer)
        elif element.tag == "genie":
            importer.name = element.get("name") or importer.name
            importer.about = _comment(element) or importer.about
            for node in element.within("submodel"):
                if node.tag == "node" and (draft := importer.drafts.get(node.get("id"))):
                    importer.attribute(draft, "label", node.text_of("name"), node.line)
                    draft.about = _comment(node) or draft.about


def _comment(element: Element) -> str:
    return element.text_of("comment").replace("\\n", "\n")


def _costs(element: Element, importer: Importer) -> None:
    left_out = []
    for node in element.all("node"):
        cost, draft = parse_number(node.text_of("cost")), importer.drafts.get(node.get("id"))
        if draft and cost is not None and cost >= 0:
            draft.cost = cost
        else:
            left_out.append(shortened(node.get("id")))
    if left_out:
        importer.notes.append(f"left out costs that are not one plain amount: {listing(left_out)}")


def _case(element: Element, importer: Importer) -> None:
    name, evidence = one_line(element.get("name")) or "case", element.all("evidence")
    if importer.has_scenario(name):
        name = f"{name} (line {element.line})"
    findings = [Finding(own.get("node"), own.get("state")) for own in evidence]
    is_whole = len(evidence) == sum("evidence" in own.tag for own in element.children)
    if is_whole and all(finding.state in importer.states_of(finding.node) for finding in findings):
        importer.scenario(name, element.line, [(finding, element.line) for finding in findings])
    else:
        importer.notes.append(f"left out the case {name}: its evidence is not all plain states")
