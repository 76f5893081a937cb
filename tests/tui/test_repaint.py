import random

import pyte

from tests.monkey import act
from tui.draw.text import fit
from tui.repaint import difference


def looks(screen):
    """What can be seen of each cell: on a blank, most styles do not show."""
    cells = (screen.buffer[y][x] for y in range(screen.lines) for x in range(screen.columns))
    return [cell if cell.data != " " or cell.reverse or cell.underscore else " " for cell in cells]


def terminal():
    screen = pyte.Screen(80, 24)
    screen.reset_mode(pyte.modes.DECAWM)
    return screen, pyte.Stream(screen)


def test_a_run_of_differences_leaves_the_screen_that_one_whole_paint_does(
    start, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VISUAL", "true")
    app, rng = start("student"), random.Random(5)
    blank = shown = [fit([], 80)] * 24
    screen, stream = terminal()
    for _ in range(120):
        act(app, rng)
        app.size = (80, 24)
        app.draw()
        stream.feed(difference(shown, app.frame.rows, "default"))
        shown = app.frame.rows
        fresh, fresh_stream = terminal()
        fresh_stream.feed(difference(blank, shown, "default"))
        assert looks(screen) == looks(fresh)


def test_only_the_changed_cells_are_sent():
    old = [[("Burglary  ", "bold"), ("28.4%", ""), ("   up", "up")]]
    new = [[("Burglary  ", "bold"), ("21.4%", ""), ("   us", "up")]]
    assert difference(old, old, "default") == ""
    assert difference(old, new, "default") == "\x1b[1;12H1\x1b[7C\x1b[;32ms\x1b[m"
