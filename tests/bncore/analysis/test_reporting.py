import re

import numpy as np
import pytest
from hypothesis import given, strategies
from markdown_it import MarkdownIt

import bncore
from bncore.analysis import markdown, report
from bncore.analysis.reporting import write_report
from bncore.evidence import Finding
from bncore.network import Network
from bncore.node import Node

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|#~!&-+=.:1a \n", "&amp;", "<b>", "http://a.b", "    ", "---"]


def inlines(text):
    return [token.children for token in PARSER.parse(text) if token.type == "inline"]


@given(strategies.lists(strategies.sampled_from(PIECES), min_size=1, max_size=8).map("".join))
def test_any_text_renders_as_itself(text):
    text += "z"
    page = [markdown.heading(text), markdown.paragraph(text), markdown.table([text], "<", [[text]])]
    rendered = [[(one.type, one.content) for one in own] for own in inlines("\n\n".join(page))]
    assert rendered == [[("text", " ".join(text.split()))]] * 4


def test_bare_links_and_mentions_are_broken_up():
    assert markdown.escape("http://a.b www.c.d @e a_b 0.8:0.1") == (
        r"http\://a.b www\.c.d \@e a_b 0.8:0.1"
    )


def test_no_name_becomes_markup():
    cause = Node("<b>*a*|", ("[x](y)", "`z`"), (), np.array([0.3, 0.7]), about="![i](j)\n# h")
    effect = Node("# _b_", ("|", "~~c~~"), (cause.name,), np.array([[0.9, 0.1], [0.2, 0.8]]))
    other = Node("<i>", ("&lt;", "\\"), (cause.name,), effect.table)
    network = Network((cause, effect, other), name="<script>", about="> q\n\n    code")
    text = report(bncore.Engine(network), [Finding(effect.name, "|")], [cause.name])
    assert {token.type for own in inlines(text) for token in own} == {"text"}
    assert [cause.name] in [[token.content for token in own] for own in inlines(text)]


def test_the_report_tells_the_case():
    text = report(
        bncore.Engine(bncore.load("burglary")), "JohnCalls=yes, MaryCalls=yes", ["burglary"]
    )
    assert "| Burglary=yes | 0.001 | 0.2842 |" in text
    assert "| MaryCalls=yes | 0.01628 | for |" in text
    assert "P(evidence) is 0.002084" in text
    assert "## What to observe next" in text


def test_a_report_never_replaces_another_kind_of_file(tmp_path):
    (tmp_path / "net.yaml").write_text("nodes:")
    with pytest.raises(bncore.Error, match="not a Markdown file"):
        write_report(tmp_path / "net.yaml", "# Case")
    assert (tmp_path / "net.yaml").read_text() == "nodes:"


def test_several_targets_are_explained_together():
    network = bncore.load("outage")
    text = report(bncore.Engine(network), network.scenarios["after-deploy"], title="Tuesday")
    assert text.startswith("# Tuesday\n")
    assert re.search(r"of the targets\n\n.*MAP.*\n\n.*\n.*\n\| 1 .* BadRelease=yes \|", text)


def test_a_chance_too_small_for_a_float_is_written_out():
    findings = ["likelihood(Smoker=1e-200:1e-200)", "likelihood(Visit=3e-200:3e-200)"]
    assert "P(evidence) is 3.00e-400." in report(bncore.Engine(bncore.load("asia")), findings)


def test_an_empty_column_is_left_out():
    assert markdown.table("abc", "<<>", [("1", "", "2")]) == "| a | c |\n| --- | ---: |\n| 1 | 2 |"
