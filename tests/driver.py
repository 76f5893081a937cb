"""Drive the app by keys without a terminal, and read its screen."""

from bncore import Network
from bncore.formats import open_source
from tui import frame, settings
from tui.draw.text import plain, row_width
from tui.session import Session


class Driver:
    """Every key is followed by a frame; `screen` waits for all background work first."""

    def __init__(self, network="burglary", size=(80, 24), **options):
        self.size = size
        self.left = False
        self.clipboard = ""
        source = network if isinstance(network, Network) else open_source(network)
        self.first_source = source
        self.session = Session(source, self, settings.load(), **options)
        self.session.begin()
        self.settle()

    def wake(self):
        pass

    def leave(self):
        self.left = True

    def stop_process(self):
        pass

    def run_outside(self, work):
        work()

    def copy_to_clipboard(self, text):
        self.clipboard = text

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.session.close(keep_work=False)

    def draw(self):
        """One frame, now, whatever is still being computed."""
        self.frame = frame.compose(self.session, *self.size)
        assert [row_width(row) for row in self.frame.rows] == [self.size[0]] * self.size[1]
        return "\n".join(map(plain, self.frame.rows))

    def settle(self):
        for _ in range(100):
            started = self.session.solver.jobs_started
            assert self.session.solver.wait(120), "background work did not end"
            text = self.draw()
            if self.session.solver.jobs_started == started:
                return text
        raise AssertionError("the screen never came to rest")

    @property
    def screen(self):
        return self.settle()

    def line(self, text):
        """The first line on screen that holds this text."""
        screen = self.screen
        assert text in screen, f"{text!r} is not on screen:\n{screen}"
        return next(line for line in screen.splitlines() if text in line)

    def press(self, *keys, wait=True):
        for key in keys:
            self.session.keyboard.press(key)
            self.settle() if wait else self.draw()
        return self

    def type(self, text):
        """Each character as a key; a line end is Enter."""
        return self.press(*({" ": "space", "\n": "enter"}.get(key, key) for key in text))

    def command(self, line):
        return self.type(f":{line}\n")
