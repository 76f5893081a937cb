import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tui.draw.numbers import number_format

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own settings and state."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("COLUMNS", raising=False)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setattr(number_format, "percent", True)
    monkeypatch.setattr(number_format, "digits", 1)


@pytest.fixture
def start():
    """`start(network, size)` opens the app, and gives the driver for it."""
    from tests.driver import Driver

    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(Driver(*args, **options))


@pytest.fixture
def test_data():
    """The folder of other people's networks and files."""
    if not os.environ.get("BNTUI_TEST_DATA"):
        pytest.skip("BNTUI_TEST_DATA is not set")
    return Path(os.environ["BNTUI_TEST_DATA"])
