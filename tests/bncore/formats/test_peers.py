"""pyAgrum and pgmpy read our files to the same tables, and we read theirs."""

import numpy as np
import pytest

import bncore
from bncore import Network, Node
from tests.bncore.formats.support import SAMPLES, awkward_network

ENDINGS = {".bif": "BIF", ".bifxml": "XMLBIF", ".net": "NET"}


def awkward_networks(number):
    """Neither peer takes a node with one state."""
    networks = (awkward_network(seed) for seed in range(100 * number))
    usable = (network for network in networks if min(network.sizes) > 1 and network.arrows > 2)
    return [next(usable) for _ in range(number)]


def three_parents():
    rng = np.random.default_rng(0)
    sizes = {"A": 2, "B": 3, "C": 4}
    states = {name: [f"{name.lower()}{at}" for at in range(size)] for name, size in sizes.items()}
    roots = [Node(name, states[name], (), rng.dirichlet([9] * sizes[name])) for name in sizes]
    return Network([*roots, Node("D", ("x", "y"), "BCA", rng.dirichlet([1, 1], (3, 4, 2)))])


def as_spelled(path):
    """Our reading of our own file, under the names that other programs see."""
    return bncore.formats.parse(path.read_bytes().replace(b"bntui_", b"other_"))


def aligned(table, axes, node):
    return np.transpose(table, [list(axes).index(name) for name in (*node.parents, node.name)])


def assert_same_tables(network, expected, names, tolerance):
    assert len(network) == len(expected)
    for node in expected:
        found = network[names[node.name]]
        axes = {name: old for old, name in names.items()}
        table = aligned(found.table, [axes[name] for name in (*found.parents, found.name)], node)
        np.testing.assert_allclose(table, node.table, atol=tolerance, rtol=0)


@pytest.mark.parametrize("ending", ENDINGS)
def test_pyagrum_reads_ours(tmp_path, ending):
    gum = pytest.importorskip("pyagrum")
    path = tmp_path / f"ours{ending}"
    for network in (*awkward_networks(25), bncore.load(SAMPLES / "garden.xdsl")):
        bncore.save(network, path)
        theirs = gum.loadBN(str(path))
        assert theirs.size() == len(network)
        for node, spelled in zip(network, as_spelled(path), strict=True):
            cpt = theirs.cpt(spelled.name)
            table = aligned(cpt.toarray(), cpt.names[::-1], spelled)
            np.testing.assert_allclose(table, node.table, atol=1e-7, rtol=0)
            assert theirs.variable(spelled.name).labels() == spelled.states


@pytest.mark.parametrize("ending", [*ENDINGS, ".uai", ".xdsl"])
def test_we_read_pyagrums(tmp_path, ending):
    gum = pytest.importorskip("pyagrum")
    network = three_parents()
    bncore.save(network, tmp_path / "ours.bif")
    gum.saveBN(gum.loadBN(str(tmp_path / "ours.bif")), str(tmp_path / f"theirs{ending}"))
    names = {name: str(at) if ending == ".uai" else name for at, name in enumerate(network.names)}
    assert_same_tables(bncore.load(tmp_path / f"theirs{ending}"), network, names, 2e-6)


@pytest.mark.parametrize("ending", ENDINGS)
def test_pgmpy_reads_ours(tmp_path, ending):
    readwrite = pytest.importorskip("pgmpy.readwrite")
    path = tmp_path / f"ours{ending}"
    for network in awkward_networks(6):
        bncore.save(network, path)
        theirs = getattr(readwrite, f"{ENDINGS[ending]}Reader")(str(path)).get_model()
        assert len(theirs) == len(network)
        for node, spelled in zip(network, as_spelled(path), strict=True):
            cpd = theirs.get_cpds(spelled.name)
            table = aligned(cpd.values, cpd.variables, spelled)
            np.testing.assert_allclose(table, node.table, atol=1e-15, rtol=0)
            assert tuple(cpd.state_names[spelled.name]) == spelled.states


@pytest.mark.parametrize("ending", ENDINGS)
def test_we_read_pgmpys(tmp_path, ending):
    readwrite = pytest.importorskip("pgmpy.readwrite")
    network = three_parents()
    bncore.save(network, tmp_path / "ours.bif")
    model = readwrite.BIFReader(str(tmp_path / "ours.bif")).get_model()
    getattr(readwrite, f"{ENDINGS[ending]}Writer")(model).write(str(tmp_path / f"theirs{ending}"))
    names = {name: name for name in network.names}
    assert_same_tables(bncore.load(tmp_path / f"theirs{ending}"), network, names, 1e-4)
