"""Read drawings back to arrows, from their text alone, as a person would."""

import re

UP, DOWN, LEFT, RIGHT = (-1, 0), (1, 0), (0, -1), (0, 1)
ALL = (UP, DOWN, LEFT, RIGHT)
UPRIGHT = "│╎|:"
OPENINGS = {
    **dict.fromkeys(UPRIGHT, (UP, DOWN)),
    **dict.fromkeys("─╌-", (LEFT, RIGHT)),
    **dict.fromkeys("+╋", ALL),
    "╭": (DOWN, RIGHT),
    "╮": (DOWN, LEFT),
    "╰": (UP, RIGHT),
    "╯": (UP, LEFT),
    "├": (UP, DOWN, RIGHT),
    "┤": (UP, DOWN, LEFT),
    "┬": (LEFT, RIGHT, DOWN),
    "┴": (LEFT, RIGHT, UP),
}
CUT = "╳x"


def arrows_of(network, cut=()):
    """(parent, child, whether it is cut), sorted."""
    return sorted((parent, n.name, n.name in cut) for n in network for parent in n.parents)


def _cells(lines):
    return {(y, x): sign for y, line in enumerate(lines) for x, sign in enumerate(line)}


def _linked(cells, openings, cell):
    """The cells that this one is joined to. A level line hops over an upright one."""
    for dy, dx in openings.get(cells[cell], ()):
        near = (cell[0] + dy, cell[1] + dx)
        if dx and cells.get(near, " ") in UPRIGHT:
            near = (near[0], near[1] + dx)
        if (-dy, -dx) in openings.get(cells.get(near), ()):
            yield near
        else:
            assert cells[cell] in "+○●o*", f"a loose end at {cell}"


def _find(lines, pattern):
    return [(y, match) for y, line in enumerate(lines) if (match := re.search(pattern, line))]


def trace_boxes(lines, names):
    cells = _cells(lines)
    lids, exits = {}, {}
    for name in names:
        if flat := _find(lines, rf"[\[>]{re.escape(name)} [^\]<]*[\]<]"):
            [(y, box)] = flat
            for x in range(*box.span()):
                del cells[y, x]
                lids[y - 1, x] = name
                if cells.get((y + 1, x), " ") != " ":
                    exits[y, x] = name
            continue
        pattern = rf"[╭╔+][─═=-]* {re.escape(name)}( [*!~■◇#o]+)? [─═=-]*[╮╗+]"
        [(top, lid)] = _find(lines, pattern)
        left, right = lid.start(), lid.end() - 1
        bottom = next(y for y in range(top + 1, len(lines)) if lines[y][left] in "╰╚+")
        for y in range(top, bottom + 1):
            for x in range(left, right + 1):
                sign = cells.pop((y, x))
                if left < x < right and y == top:
                    lids[y - 1, x] = name
                if left < x < right and y == bottom and sign in "┬╤+":
                    exits[y, x] = name
    cells |= dict.fromkeys(exits, "exit")
    openings = OPENINGS | dict.fromkeys("▼v" + CUT, (UP,)) | {"exit": (DOWN,)}
    arrows, used = [], set()
    for start, parent in exits.items():
        wire, stack = {start}, [start]
        while stack:
            fresh = set(_linked(cells, openings, stack.pop())) - wire
            wire |= fresh
            stack += fresh
        assert not wire & used, "two parents share a line"
        used |= wire
        arrows += [(parent, lids[at], cells[at] in CUT) for at in wire if cells[at] in "▼v" + CUT]
    assert used == {cell for cell, sign in cells.items() if sign != " "}, "a stray line"
    return sorted(arrows)


def trace_lanes(lines):
    """From each dot: straight down, and along each level line that joins on to its dot."""
    pattern = r"(?P<lanes>[^N]*?)(?:[>↑↓^v] )?(?P<name>N\d+).*?(?: (?P<sign>[←<╳x]) (?P<more>N.*))?"
    rows = [re.fullmatch(pattern, line) for line in lines]
    cells = _cells([row["lanes"] for row in rows])
    openings = OPENINGS | dict.fromkeys("○●o*", ALL) | dict.fromkeys(CUT, (LEFT, RIGHT))
    dots = {cell: rows[cell[0]]["name"] for cell, sign in cells.items() if sign in "○●o*"}
    assert len(dots) == len(lines)
    arrows = [
        (parent, row["name"], row["sign"] in CUT)
        for row in rows
        for parent in re.findall(r"N\d+", row["more"] or "")
    ]
    for start, parent in dots.items():
        cell = start
        while (below := (cell[0] + 1, cell[1])) in _linked(cells, openings, cell):
            cell = below
            if cell in dots:
                arrows.append((parent, dots[cell], False))
                break
            for way in (-1, 1):
                at, cut = cell, False
                while at not in dots and (
                    on := [n for n in _linked(cells, openings, at) if (n[1] - at[1]) * way > 0]
                ):
                    at, cut = on[0], cut or cells[on[0]] in CUT
                if at in dots:
                    arrows.append((parent, dots[at], cut))
    return sorted(arrows)
