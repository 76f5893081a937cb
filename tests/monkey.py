"""Press seeded random keys, and hold the screen to a fresh computation.

A long run: python -m tests.monkey NETWORK KEYS SEED
"""

import os
import random
import re
import string
import sys
import tempfile
from dataclasses import replace

import numpy as np

from bncore import Engine
from tests.driver import Driver
from tui import frame
from tui.commands.table import ACTIONS
from tui.draw import numbers
from tui.draw.text import crop, plain, printable

BAR_AND_CHANCE = re.compile(r"[·█-▏] +\S+%")
SIZES = [(80, 24), (80, 24), (40, 12), (140, 45), (200, 60), (61, 15), (120, 40), (21, 7), (5, 3)]
EDITING_KEYS = ["enter", "escape", "tab", "up", "down", "left", "right", "backspace", "space"]
KEYS = [
    *string.ascii_letters,
    *string.digits,
    *string.punctuation,
    *"1212xjjk",
    *EDITING_KEYS * 4,
    *("pageup", "pagedown", "home", "end", "delete", "shift+tab", "ctrl+p", "ctrl+c", "ctrl+w"),
    *"雨é",
]
PASTES = ["a[/]b", "\x1b[31mred\x07", "0.3", "1/0", "nan", "雨 が\n降る", "x" * 300, "'\"(", "-1"]


def act(driver, rng):
    session, roll = driver.session, rng.random()
    node = rng.choice(session.network.nodes) if len(session.network) else None
    words = [node.name, f"{node.name}={rng.choice(node.states)}", node.states[0]] if node else []
    if roll < 0.02:
        driver.size = rng.choice(SIZES)
    elif roll < 0.04:
        session.keyboard.paste(rng.choice(PASTES + words * 3))
    elif roll < 0.07:
        place = (driver.frame, rng.randrange(driver.size[0]), rng.randrange(driver.size[1]))
        mouse, how = rng.choice([(frame.click, False), (frame.click, True), (frame.wheel, 1)])
        session.keyboard.attempt(lambda: mouse(session, *place, how))
    elif roll < 0.12 and not session.dialogs:
        line = f"{rng.choice(list(ACTIONS))} {rng.choice(['', '', '0.3', 'new', *words])}"
        session.keyboard.attempt(lambda: session.keyboard.run_line(line))
    elif session.dialogs and roll < 0.4:
        session.keyboard.press(rng.choice(["enter", "escape", "down"]))
    else:
        key = rng.choice(KEYS)
        # A typed path must stay inside the scratch folder.
        session.keyboard.press("a" if session.dialogs and key in ("/", "~") else key)


def check_numbers(driver, engines):
    """Unless marked as updating, the pane shows what a separate engine computes."""
    session, live = driver.session, driver.session.live
    pane = session.panes.posteriors
    if pane not in driver.frame.boxes or session.dialogs or not len(session.network):
        return False
    box = driver.frame.boxes[pane]
    top, *lines = (plain(crop(row, box.x, box.width)) for row in driver.frame.rows[box.y :])
    if session.view.hidden or live.trouble or live.estimate:
        return False
    if not live.fresh:
        assert "updat" in top, top
        return False
    if session.network not in engines:
        engines.clear()
        engines[session.network] = Engine(session.network)
    right = engines[session.network].fork().posteriors(session.findings)
    np.testing.assert_allclose(live.shown.flat, right.flat, rtol=1e-7, atol=1e-9)
    hidden_by_message = 5 if box.y + box.height > driver.size[1] - 7 else 0
    for line, name in zip(
        lines[: pane.height - hidden_by_message], pane.names_by_row, strict=False
    ):
        if name and BAR_AND_CHANCE.search(line) and pane.width >= 38:
            texts = numbers.chances(live.shown.vector(name).tolist())
            assert any(f" {text}" in line for text in texts), (name, texts, line)
    return True


def run(network, presses, seed):
    """Returns how many screens had their numbers checked."""
    rng, engines, checked = random.Random(seed), {}, 0
    with Driver(network) as driver:
        session = driver.session
        for press in range(presses):
            if press % 250 == 249:
                session.dialogs.clear()
                session.open(driver.first_source)
                session.view.hidden = session.view.sampled = False
            session.view.sampler = replace(session.live.sampler, samples=300)
            act(driver, rng)
            if rng.random() < 0.5:
                session.solver.wait(0.3, "live")
            text = driver.draw().replace("\n", "")
            assert text == printable(text)
            checked += check_numbers(driver, engines)
    return checked


if __name__ == "__main__":
    import shutil

    name, presses, seed = sys.argv[1:]
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_STATE_HOME=home, XDG_CONFIG_HOME=home, HOME=home, VISUAL="true")
        os.makedirs(work := f"{home}/a/b/c/d/e/f")
        name = shutil.copy(name, work) if os.path.isfile(name) else name
        os.chdir(work)
        print(f"{presses} keys, {run(name, int(presses), int(seed))} screens checked")
