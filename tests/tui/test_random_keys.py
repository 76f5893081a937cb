import pytest

from tests import monkey


@pytest.mark.parametrize(("network", "seed"), [("burglary", 1), ("student", 2), ("outage", 3)])
def test_random_keys_never_crash_or_show_stale_numbers(network, seed, tmp_path, monkeypatch):
    work = tmp_path / "a" / "b" / "c" / "d"
    work.mkdir(parents=True)
    monkeypatch.chdir(work)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("VISUAL", "true")
    assert monkey.run(network, 700, seed) > 10
