"""Install the package as users do, outside the checkout, and do the main job with each install.

Run: python -m tests.installs [PYTHON...]. Only what is committed goes into the git install.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.terminal import Terminal, do_the_main_job

ROOT = Path(__file__).resolve().parent.parent


def pip(venv, *words):
    subprocess.run([venv / "bin" / "pip", *words, "-q"], check=True, cwd=venv)


def try_out(venv):
    command = venv / "bin" / "bntui"
    homes = {"XDG_STATE_HOME": str(venv / "state"), "XDG_CONFIG_HOME": str(venv / "config")}
    with Terminal(command, cwd=venv, **homes) as terminal:
        do_the_main_job(terminal)
        terminal.send("ooutage\r").until("Web service outage")
        terminal.send("L").until("Base rates").send("\r").until("tour")
    for words in (["list"], ["lesson"], ["evaluate", "tennis", "tennis.csv", "Play"]):
        subprocess.run(
            [command, *words], check=True, capture_output=True, cwd=venv, env=os.environ | homes
        )


def check(python, folder):
    offline, from_git, wheels = (Path(folder, name) for name in ("offline", "git", "wheels"))
    for venv in (offline, from_git):
        subprocess.run([python, "-m", "venv", venv], check=True)
    pip(from_git, "wheel", "-w", wheels, ROOT)
    pip(offline, "install", "--no-index", "--find-links", wheels, "bntui")
    pip(from_git, "install", f"git+{ROOT.as_uri()}")
    for venv in (offline, from_git):
        try_out(venv)
        print(f"{python}: the {venv.name} install does the main job")


if __name__ == "__main__":
    for interpreter in sys.argv[1:] or [sys.executable]:
        with tempfile.TemporaryDirectory() as scratch:
            check(interpreter, scratch)
