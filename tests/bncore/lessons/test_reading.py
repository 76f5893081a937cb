import pytest

import bncore
from bncore.lessons import Figure, Marked, bundled_lessons, load_lesson, locate_lesson
from bncore.lessons.quantities import Calculator

OPENING = "title: Mine\nsteps:\n  - network: burglary\n    text: Hello.\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "mine.yaml").write_text(text)
        return load_lesson(tmp_path / "mine.yaml")

    return read


def problems(read, text):
    with pytest.raises(bncore.FileError) as caught:
        read(text)
    return [(own.line, f"{own.message} {own.hint}") for own in caught.value.problems]


@pytest.mark.parametrize(
    ("expression", "value", "form"),
    [
        ("P(Burglary=yes | JohnCalls=yes, MaryCalls=yes)", 0.2841718, "chance"),
        ("P(Burglary=yes | do(Alarm=yes)) as decimal", 0.001, "decimal"),
        ("1e3 * P(JohnCalls=yes, MaryCalls=yes)", 2.0841, "decimal"),
        ("1 - P(Burglary=yes) as chance", 0.999, "chance"),
        ("P(Cavity=yes | Toothache=yes)@dentist - P(Rain=yes)@wet-grass", 0.4, "decimal"),
        ("2^nodes - 1 - joint_parameters + parameters", 10, "whole"),
        ("rows(alarm) * (parameters(Alarm) + arrows) / worlds", 1, "whole"),
        ("terms(Burglary | JohnCalls=yes)", 8, "whole"),
        ("largest_factor(JohnCalls | | Alarm)", 16, "whole"),
        ("operations(Burglary | JohnCalls=yes, MaryCalls=yes)", 24, "whole"),
    ],
)
def test_quantities(expression, value, form):
    figure = Calculator(bncore.load).figure(bncore.load("burglary"), expression)
    assert figure == (pytest.approx(value, rel=1e-5), form)


@pytest.mark.parametrize(
    ("lines", "line", "message"),
    [
        ("predict: 0.28", 5, "asks the engine nothing"),
        ("predict: P(Burglary)", 5, "give each node a state"),
        ("predict: P(Burglry=yes)", 5, "did you mean Burglary"),
        ("predict: P(Alarm=yes", 5, "not closed"),
        ("predict: nodes / (nodes - 5)", 5, "divides by zero"),
        ("predict: 9^9^9^nodes", 5, "too large"),
        ("predict: (0 - nodes)^0.5", 5, "cannot read"),
        ("predict: __import__('os')", 5, "no quantity"),
        ("predict: nodes as chance", 5, "cannot be a chance"),
        ("predict: nodes as hole", 5, "did you mean whole"),
        ("predict: nodes@dentst", 5, "did you mean dentist"),
        ("predict: nodes\n    answer: 5", 6, "never from the file"),
        ("predict: nodes\n    within: 5", 6, "share of the answer"),
        ("predict: nodes\n    do: {select: Alarm}", 6, "a step of its own"),
        ("predcit: nodes", 5, "did you mean predict"),
        ("text: Again.", 5, "repeated"),
        ("within: 5%", 5, "goes with `predict`"),
        ("after: Well done.", 5, "follows a question"),
        ("findings: Alarm=maybe", 5, "no state 'maybe'"),
        ("findings: [Alarm=yes, Alarm=no]", 5, "impossible evidence"),
        ("select: [Alarm]", 5, "must be text"),
        ("targets: [Alarm, Fire]", 5, "no node 'Fire'"),
        ("view: grahp", 5, "did you mean graph"),
        ("view: independence", 5, "name two nodes"),
        ("view: {working: Alarm, by: gibs}", 5, "did you mean gibbs"),
        ("view: {working: Alarm, order: [Alarm]}", 5, "the node asked about"),
        ("choose: {options: [1, 2]}", 5, "no known kind"),
        ("choose: {closest: nodes}", 5, "needs `options`"),
        ("choose: {closest: nodes, options: [5]}", 5, "from 2 to 9"),
        ("choose: {closest: nodes, options: [5, many]}", 5, "expected a number"),
        ("choose: {independent: [Alarm]}", 5, "two different nodes"),
        ("choose: {independent: [Alarm, Burglary], given: Alarm}", 5, "cannot be given"),
        ("do: {}", 5, "nothing to do"),
        ("do: {network: gone.yaml}", 5, "no network 'gone.yaml'"),
        ("do: {network: {cases: gone.csv, naive_bayes: A}}", 5, "gone.csv"),
        ("do: {network: {cases: tennis.csv}}", 5, "needs either"),
        ("do:\n      network:\n        nodes:\n          A: {table: 2}", 8, "A"),
        ("drill: forever", 5, "choose from this network or fresh networks"),
    ],
)
def test_each_mistake_is_named_at_its_line(read, lines, line, message):
    ((found_line, found),) = problems(read, f"{OPENING}    {lines}\n")
    assert message in found
    assert found_line == line


def test_all_problems_come_at_once_and_a_quantity_is_found_within_its_text(read):
    text = (
        OPENING
        + "  - text: >\n      Fine.\n      Is {P(Alarm=\n      ringing)}\n      or {nodes?\n"
    )
    found = problems(read, text + "  - title: No text\n")
    assert [line for line, _ in found] == [7, 9, 10]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a lesson"),
        ("nodes: {A: {table: 0.5}}", "not a lesson"),
        ("title: Mine", "no steps"),
        ("steps: [{text: Hello.}]", "must name a network"),
        ("steps: [Hello]", "must be a map"),
        ("format: 2\nchapters: []", "format 2"),
    ],
)
def test_files_that_are_no_lesson(read, text, message):
    assert message in problems(read, text)[0][1]


def test_text_is_marked_up_and_cannot_steer_the_terminal(read):
    lesson = read(OPENING.replace("Hello.", '"`x` **b** {{a}} {nodes}\\e[31m"'))
    text = lesson.steps[0].text
    assert text[:3] == (Marked("x", "key"), " ", Marked("b", "bold"))
    assert Figure(5, "whole") in text
    assert "".join(part for part in text if isinstance(part, str)) == "  {a} \ufffd[31m"


def test_answers_follow_a_network_file_beside_the_lesson(read, tmp_path):
    text = OPENING.replace("burglary", "coin.yaml")
    text += "    choose: {closest: P(Heads=yes), options: [10%, 90%]}"
    for chance, right in ((0.2, {0}), (0.8, {1}), (0.5, {0, 1})):
        (tmp_path / "coin.yaml").write_text(f"nodes: {{Heads: {{table: {chance}}}}}")
        assert read(text).steps[0].ask.right == right


def test_findings_carry_on_from_steps_and_tasks_until_a_new_network(read):
    steps = read(
        f"{OPENING}    findings: {{Alarm: yes}}\n    view: graph\n"
        "  - {text: b, do: {findings: [Earthquake=no]}}\n"
        "  - {text: c}\n"
        "  - {text: d, network: dentist}\n"
    ).steps
    findings = [list(map(str, step.scene.findings)) for step in steps]
    assert findings == [["Alarm=yes"], ["Alarm=yes"], ["Earthquake=no"], []]
    assert steps[1].scene.view is None


def test_bundled_lessons_are_found_by_name_or_number():
    assert [own.number for own in bundled_lessons()] == list(range(1, 12))
    assert locate_lesson("2") == locate_lesson("Base-Rates") == locate_lesson("02-base-rates")
    with pytest.raises(bncore.Error, match="did you mean sampling"):
        locate_lesson("samplng")


def test_a_question_on_independence_must_agree_with_the_findings_on_screen(read):
    step = "  - {text: a, findings: Alarm=yes, choose: {independent: [Burglary, Earthquake]%s}}\n"
    [(line, message)] = problems(read, OPENING + step % "")
    assert line == 5
    assert "the screen would show Alarm=yes" in message
    assert read(OPENING + step % ", given: Alarm").steps[1].ask.right == {1}


def test_options_without_a_way_to_mark_them_say_what_to_do(read):
    [(_, message)] = problems(read, OPENING + "    choose: [chain, fork]\n")
    assert "discuss it in the next step" in message
