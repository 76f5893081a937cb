"""Fuzz a reader: `python -m tests.bncore.formats.fuzz ENDING [libFuzzer options]`.

It needs atheris. Any input must give a network or a `bncore.Error`.
"""

import shutil
import sys
import tempfile
import warnings
from pathlib import Path


def check(data, name):
    """A network that loads must also survive being written and read again."""
    from bncore import Error
    from bncore.formats import FORMATS, parse
    from bncore.text import CONTROL_CHARACTERS

    try:
        network = parse(data, name)
    except Error as error:
        assert not CONTROL_CHARACTERS.search(str(error).replace("\n", ""))
        return False
    if len(network) and network.parameters < 10_000:
        writer = FORMATS[("bif", "xmlbif", "net", "xdsl")[len(data) % 4]]
        back = parse(writer.write(network)[0].encode())
        for node, twin in zip(network, back, strict=True):
            assert (node.name, node.states, node.parents) == (twin.name, twin.states, twin.parents)
            assert abs(node.table - twin.table).max() < 1e-12
    return True


def main(ending, *options):
    import atheris

    with atheris.instrument_imports(include=["bncore"]):
        from bncore import formats

        for entry in formats.FORMATS.values():
            if entry.reader:
                __import__(f"bncore.formats.{entry.reader}")

    warnings.simplefilter("error", RuntimeWarning)
    found = formats.by_extension(f"file.{ending}")
    with tempfile.TemporaryDirectory() as folder:
        for path in Path(__file__).with_name("samples").iterdir():
            if formats.by_extension(path.name) is found:
                shutil.copy(path, folder)
        if found.writer:
            from tests.bncore.formats.support import awkward_network

            for seed in range(3):
                formats.save(awkward_network(seed), Path(folder, f"{seed}.{ending}"))
        caps = ["-max_total_time=180", "-timeout=5", "-rss_limit_mb=1500"]
        atheris.Setup(["fuzz", folder, *caps, *options], lambda data: check(data, f"file.{ending}"))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
