"""A program on a real pseudo-terminal, with the screen that a user would see."""

import os
import select
import shutil
import sys
import time
from pathlib import Path

import pexpect
import pyte

BNTUI = shutil.which("bntui", path=f"{Path(sys.executable).parent}{os.pathsep}{os.getenv('PATH')}")


class Terminal:
    def __init__(self, *command, size=(80, 24), cwd=None, **variables):
        ignored = ("COLUMNS", "LINES", "TMUX")
        environment = {name: value for name, value in os.environ.items() if name not in ignored}
        environment |= {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | variables
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.output = bytearray()
        self.ended = False
        program, *arguments = map(str, command)
        self.process = pexpect.spawn(
            program, arguments, env=environment, dimensions=size[::-1], cwd=cwd
        )
        self.process.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)

    @property
    def text(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        columns = range(self.screen.columns)
        return "\n".join("".join(row[x].data for x in columns).rstrip() for row in rows)

    def send(self, keys):
        os.write(self.process.child_fd, keys.encode() if isinstance(keys, str) else keys)
        return self

    def receive(self, seconds):
        """What arrives within this time, not yet put on the screen."""
        if self.ended or not select.select([self.process.child_fd], [], [], seconds)[0]:
            return b""
        try:
            data = os.read(self.process.child_fd, 1 << 16)
        except OSError:
            data = b""
        self.ended = not data
        return data

    def show(self, data):
        self.output += data
        self._stream.feed(data)

    def until(self, condition, seconds=60):
        """Read until the condition, or this text, holds for the screen."""
        holds = condition if callable(condition) else lambda text: condition in text
        deadline = time.monotonic() + seconds
        while not holds(self.text):
            assert not self.ended, f"ended before {condition!r}:\n{self.text}"
            assert time.monotonic() < deadline, f"never saw {condition!r}:\n{self.text}"
            self.show(self.receive(0.05))
        return self

    def drain(self, quiet=0.5):
        """Read until nothing has come for a while, and count the bytes."""
        before = len(self.output)
        while data := self.receive(quiet):
            self.show(data)
        return len(self.output) - before

    def resize(self, width, height):
        self.screen.resize(height, width)
        self.process.setwinsize(height, width)
        return self

    def status(self):
        self.until(lambda _: self.ended)
        self.process.wait()
        return self.process.exitstatus


def do_the_main_job(terminal):
    def burglary_is(chance):
        return lambda text: any("yes" in row and chance in row for row in text.splitlines()[:4])

    terminal.until(burglary_is("0.10%"))
    terminal.send("/John\r1").until(burglary_is("1.6%"))
    terminal.send("/Mary\r1").until(burglary_is("28.4%"))
    terminal.send("m").until(burglary_is("±"))
    terminal.send("m").until(lambda text: "±" not in text and burglary_is("28.4%")(text))
