"""Make the README's picture: run the installed command in tmux, press keys, and draw the screen.

Needs tmux, Pillow and the DejaVu Sans Mono font. Run: python docs/screenshot.py
"""

from __future__ import annotations

import os
import subprocess
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

CELL_WIDTH, CELL_HEIGHT, MARGIN = 12, 24, 12
_PALETTE = ("282c34", "e06c75", "98c379", "e5c07b", "61afef", "c678dd", "56b6c2", "dcdfe4")
_COLOURS = [(int(code[:2], 16), int(code[2:4], 16), int(code[4:], 16)) for code in _PALETTE]
THEME = TerminalTheme(_COLOURS[0], _COLOURS[7], _COLOURS)


def picture(screen: str, theme: TerminalTheme = THEME) -> Image.Image:
    """Draw a terminal's text, with its escape codes, cell by cell."""
    lines, console = Text.from_ansi(screen.rstrip("\n")).split(allow_blank=True), Console()
    width = max(line.cell_len for line in lines) * CELL_WIDTH + 2 * MARGIN
    image = Image.new("RGB", (width, len(lines) * CELL_HEIGHT + 2 * MARGIN), theme.background_color)
    draw = ImageDraw.Draw(image)
    fonts = [ImageFont.truetype(f"DejaVuSansMono{kind}.ttf", 20) for kind in ("", "-Bold")]
    for row, line in enumerate(lines):
        x, y = MARGIN, MARGIN + row * CELL_HEIGHT
        for at, sign in enumerate(line.plain):
            style = line.get_style_at_offset(console, at)
            ink = style.color.get_truecolor(theme) if style.color else theme.foreground_color
            paper = theme.background_color
            if style.dim:
                ink = tuple((own + behind) // 2 for own, behind in zip(ink, paper, strict=True))
            if style.reverse:
                draw.rectangle((x, y, x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1), fill=ink)
                ink = paper
            draw.text((x, y), sign, fill=tuple(ink), font=fonts[bool(style.bold)])
            x += CELL_WIDTH * cell_len(sign)
    return image


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"XDG_STATE_HOME": home, "XDG_CONFIG_HOME": home}

        def tmux(*words: str) -> str:
            command = ["tmux", "-S", f"{home}/socket", "-f", os.devnull, *words]
            return subprocess.check_output(command, env=environment, text=True)

        tmux("new-session", "-d", "-x", "80", "-y", "24", "bntui")
        try:
            for keys in ("", "/John\r1", "/Mary\r1", "/Alarm\r"):
                tmux("send-keys", "-l", keys)
                time.sleep(2)
            screen = tmux("capture-pane", "-p", "-e")
        finally:
            tmux("kill-server")
    picture(screen).quantize(128).save(Path(__file__).with_name("screenshot.png"), optimize=True)


if __name__ == "__main__":
    main()
