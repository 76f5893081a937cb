"""Fuzz the YAML reader and patcher: `python -m tests.bncore.formats.yaml_fuzz [libFuzzer options]`.

It needs atheris. Any input must give a network or a `bncore.Error`.
"""

import sys
import tempfile
import warnings
import zlib
from pathlib import Path


def check(data):
    """A file that loads must also survive being written afresh, and being edited."""
    import numpy as np

    from bncore import Error
    from bncore.formats.decoding import decode
    from bncore.formats.yaml.patch import patch, same_network
    from bncore.formats.yaml.reader import read
    from bncore.formats.yaml.writer import write
    from bncore.text import CONTROL_CHARACTERS
    from tests.odd_yaml import random_edit

    try:
        network = read(data, "file")
    except Error as error:
        assert not CONTROL_CHARACTERS.search(str(error).replace("\n", ""))
        return False
    if sum(node.row_count for node in network) < 2000:
        assert same_network(read(write(network)[0].encode(), "fresh"), network)
        edited = random_edit(np.random.default_rng(zlib.crc32(data)), network)
        text, _ = patch(decode(data, "file"), edited)
        assert same_network(read(text.encode(), "patched"), edited)
    return True


def seed_files():
    from bncore.formats.yaml.starter import starter_text
    from tests.odd_yaml import OddFile, awkward_network

    odd = [OddFile(seed, awkward_network(seed, edits=6)).text() for seed in range(12)]
    return [text.encode() for text in (starter_text(), *odd)]


def main(*options):
    import atheris

    with atheris.instrument_imports(include=["bncore"]):
        import bncore.formats.yaml.patch  # noqa: F401

    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as folder:
        for number, data in enumerate(seed_files()):
            Path(folder, f"{number}.yaml").write_bytes(data)
        caps = ["-max_total_time=180", "-timeout=10", "-rss_limit_mb=1500"]
        atheris.Setup(["fuzz", folder, *caps, *options], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
