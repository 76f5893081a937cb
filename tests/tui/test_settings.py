from pathlib import Path

import pytest

from tests.command import bntui
from tui import settings


def write_settings(text):
    path = Path(settings.settings_path())
    path.parent.mkdir(parents=True)
    path.write_text(text)


def test_the_keymap_replaces_an_action_s_keys_and_its_hint(start):
    write_settings("keys:\n  retract: [backspace, R]\n  method: ctrl+t\n")
    app = start().press("1", "x")
    assert app.session.findings
    assert "Backspace clear" in app.screen
    assert not app.press("R").session.findings


def test_the_number_format_reaches_the_commands():
    write_settings("numbers: decimal\ndigits: 2\n")
    assert "0.0163" in bntui("query", "burglary", "Burglary", "-e", "JohnCalls=yes").out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("theme: drak", "did you mean dark?"),
        ("them: dark", "did you mean theme?"),
        ("digits: 12", "digits cannot be '12'"),
        ("keys: {retrct: R}", "did you mean retract?"),
        ("keys: {zoom: ctrl+i}", "terminals send ctrl+i as tab"),
        ("keys: {zoom: Z, undo: Z}", "Z is given to both zoom and undo"),
        ("keys: {zoom: hyper}", "'hyper' is not a key"),
        ("format: 2", "format 2"),
    ],
)
def test_a_bad_setting_is_named_with_its_line(text, message):
    write_settings(text)
    outcome = bntui("list")
    assert outcome.status == 1
    assert "settings.yaml:1" in outcome.err
    assert message in outcome.err
