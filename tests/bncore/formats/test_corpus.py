"""Files that other programs wrote."""

import json
import re

import numpy as np
import pytest

import bncore
from bncore.formats.decoding import decode


def entries(test_data, folder):
    expected = json.loads((test_data / "corpus/expected.json").read_text())
    found = {name: entry for name, entry in expected.items() if name.startswith(f"{folder}/")}
    assert found
    return found.items()


@pytest.mark.parametrize("folder", ["bif", "dne", "dsc", "net", "uai", "xdsl", "xmlbif"])
def test_each_file_gives_its_priors_or_its_refusal(test_data, folder):
    for name, entry in entries(test_data, folder):
        path = test_data / "corpus" / name
        if "refuse" in entry:
            with pytest.raises(bncore.FileError) as caught:
                bncore.load(path)
            placed = " ".join(found.message for found in caught.value.problems if found.line)
            assert re.search(entry["refuse"], placed, re.IGNORECASE), name
            continue
        beliefs = bncore.Engine(bncore.load(path)).posteriors(nodes=list(entry["priors"]))
        for node, prior in entry["priors"].items():
            assert list(beliefs[node].values()) == pytest.approx(prior, abs=1e-6), (name, node)


def test_the_four_hailfinders_are_equal(test_data):
    names = ["xdsl/baylib__Hailfinder2.5.xdsl", "bif/javabayes__hailfinder25.bif"]
    names += ["dne/javabayes__hailfinder25.dnet", "xmlbif/javabayes03__hailfinder25.xml03"]
    first, *others = (bncore.load(test_data / "corpus" / name) for name in names)
    assert len(first) == 56
    for other in others:
        assert set(other.names) == set(first.names)
        for node in first:
            twin = other[node.name]
            axes = [*map(twin.parents.index, node.parents), len(node.parents)]
            assert np.array_equal(twin.table.transpose(axes), node.table), node.name


def test_the_beliefs_that_netica_stored_are_reproduced(test_data):
    checked = with_evidence = 0
    for name, entry in entries(test_data, "dne"):
        if "refuse" in entry:
            continue
        path = test_data / "corpus" / name
        network = bncore.load(path)
        beliefs = bncore.Engine(network).posteriors(network.scenarios.get("saved"))
        for block in decode(path.read_bytes(), name).split("\nnode ")[1:]:
            if stored := re.search(r"\sbelief = \s*\(([^)]*)\)", block):
                found = list(beliefs[block.split()[0]].values())
                assert found == pytest.approx(json.loads(f"[{stored[1]}]"), abs=1e-6), name
                checked += 1
                with_evidence += bool(network.scenarios)
    assert checked > 60
    assert with_evidence > 10
