import pytest

import bncore
from benchmarks import generated
from bncore.working import METHODS, Question
from tests.command import bntui
from tests.generate import random_findings, random_network
from tui.cli import explain
from tui.draw.text import plain, row_width
from tui.draw.working import work_out
from tui.draw.working.page import framed
from tui.draw.working.words import Results, figure

CALLS = ("burglary", "Burglary", "--scenario", "both-call")


@pytest.mark.parametrize("method", METHODS)
def test_every_method_ends_on_the_textbook_answer(method):
    assert method in explain.METHODS
    result = bntui("explain", *CALLS, "--by", method, "--json").json
    assert result["posterior"]["yes"] == pytest.approx(0.2841718)
    assert result["steps"][-1]["step"] == result["total_steps"]
    last = " ".join(bntui("explain", *CALLS, "--by", method).out.split()[-20:])
    assert "28.4%" in last or "0.2842" in last


def test_any_cell_can_be_explained():
    out = bntui("explain", *CALLS, "--step", 9, "--row", 3).out
    assert "f7(no, yes) = f6(no, yes, yes) + f6(no, yes, no) = 0.00058 + 0.000998 = 0.001578" in out
    assert "no row 5" in bntui("explain", *CALLS, "--step", 9, "--row", 5).err
    assert "no step 99" in bntui("explain", *CALLS, "--step", 99).err


def test_the_students_order_is_compared_with_others():
    orders = bntui("explain", *CALLS, "--order", "alarm", "--json").json["orders"]
    assert [(own["order"], own["multiplications"]) for own in orders[:2]] == [
        (["Alarm", "Earthquake"], 22),
        (["Earthquake", "Alarm"], 18),
    ]
    assert bntui("explain", *CALLS, "--order", "Alarm", "--by", "gibbs").status == 2


def test_a_large_factor_is_summarised_and_a_huge_one_refused(tmp_path):
    for parents in (10, 30):
        bncore.save(generated.wide_noisy_or(parents, seed=1), tmp_path / f"{parents}.yaml")
    out = bntui("explain", tmp_path / "10.yaml", "Effect").out
    assert "2,048 cells, from" in out
    assert "… 2,032 more rows" in out
    refused = bntui("explain", tmp_path / "30.yaml", "Effect")
    assert refused.status == 1
    assert "10,000,000 cells" in refused.err
    assert "2,147,483,648" in refused.out


def test_figures_beyond_a_float():
    assert figure(-4068.867005 * 2.302585092994046) == "1.358e-4069"
    assert figure(-1e-14) == "1"


@pytest.mark.parametrize("seed", range(15))
def test_pages_fit_any_pane_on_awkward_networks(seed):
    network = random_network(seed, most_nodes=5)
    findings = random_findings(seed, network, most=2)
    try:
        bncore.Engine(network).posteriors(findings)
    except bncore.Error:
        findings = ()
    for method in METHODS:
        book = work_out(Question(network, network.names[0], findings), method)
        for step in {0, 1, len(book) // 2, len(book) - 1}:
            for cells, height in ((76, 9), (16, 2), (120, 30)):
                page = book.page(step, Results(hidden=step == 1))
                rows = framed(page, max(page.size - 1, 0), cells, height)
                assert len(rows) <= height
                assert cells < 20 or max(map(row_width, rows)) <= cells
                assert "nan" not in " ".join(map(plain, rows))
