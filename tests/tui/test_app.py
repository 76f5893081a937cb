"""The Textual layer, through its Pilot."""

import asyncio

from textual.events import MouseDown

from bncore.formats import open_source
from tui.app import BntuiApp
from tui.settings import Settings


def painted(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def shown(pilot, text):
    async with asyncio.timeout(30):
        while text not in painted(pilot.app):
            await pilot.pause()
    return next(line for line in painted(pilot.app).splitlines() if text in line)


def play(script, network="burglary"):
    async def run():
        app = BntuiApp(open_source(network), Settings())
        async with app.run_test(size=(80, 24)) as pilot:
            await script(pilot)
        app.session.close(keep_work=False)
        assert app.failure is None

    asyncio.run(run())


def test_the_main_job():
    async def script(pilot):
        await pilot.press(*"/John", "enter", "1")
        assert "Burglary" in await shown(pilot, " 1.6%")
        await pilot.press(*"/Mary", "enter", "1")
        assert "Burglary" in await shown(pilot, "28.4%")
        await pilot.resize_terminal(40, 12)
        await shown(pilot, "┏─ Posteriors")
        assert len(await shown(pilot, "28.4%")) == 40

    play(script)


def test_a_click_selects():
    async def script(pilot):
        await shown(pilot, "0.10%")
        await pilot.click(offset=(10, 3))
        assert await shown(pilot, "P(Alarm | Burglary, Earthquake)")

    play(script)


def test_a_double_click_in_a_list_chooses_once():
    async def script(pilot):
        await pilot.press("enter")
        await shown(pilot, "Observe Burglary")
        y = pilot.app._frame.dialog.y + 2
        for _ in range(2):
            await pilot.app.on_event(MouseDown(None, 10, y, 0, 0, 1, False, False, False))
        assert len(pilot.app.session.findings) == 1
        assert not pilot.app.session.dialogs

    play(script)


def test_wide_characters_survive_the_seams_between_panes(tmp_path):
    name = "雨" * 30
    for prefix in ("", "x"):
        path = tmp_path / "rain.yaml"
        path.write_text(f"name: {prefix}{name}\nnodes:\n  'a[/]b': {{table: 0.5}}", "utf-8")

        async def script(pilot):
            assert await shown(pilot, "50.0%")
            assert "雨" * 25 in painted(pilot.app)
            assert "a[/]b" in painted(pilot.app)

        play(script, path)
