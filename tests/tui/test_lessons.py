import re

import pytest

import bncore
from bncore import editing
from bncore.lessons import Choice, Prediction, bundled_lessons
from bncore.lessons.scenes import VIEWS
from tests.command import bntui
from tests.driver import Driver
from tui.draw.lesson import figure_text
from tui.draw.numbers import decimal
from tui.draw.text import crop, plain

# The keys that each task's text tells the student to press.
TASKS = {
    ("tour", "Move"): "down down",
    ("tour", "Observe"): "enter enter",
    ("tour", "Observe faster"): "down 1",
    ("tour", "Pin a target"): "up up up t",
    ("tour", "Take it back"): "G x",
    ("tour", "The graph"): "v",
    ("tour", "Ask why"): "w",
    ("base-rates", "Two witnesses"): "down down 1 down 1",
    ("joint", "Open the joint"): "J",
    ("independence", "Know the parents"): "1 /Fuel enter 1",
    ("explaining-away", "The alarm rings"): "/Al enter 1",
    ("sampling", "In the app"): "m",
    ("seeing-and-doing", "The records"): "up 1",
    ("seeing-and-doing", "Intervene"): "d enter",
    ("learning", "Try it"): "+ + + +",
    ("learning", "Your own cases"): ":naive-bayes space tennis.csv enter enter",
    ("build-your-own", "Add a node"): "e A Slippery enter",
    ("build-your-own", "Fill in its table"): "e 0.7 enter down 0.05 enter",
    ("build-your-own", "Put it back"): ":add-arrow space Rain space Sprinkler enter",
    ("build-your-own", "A bad estimate"): "S",
    ("build-your-own", "Mend it"): "e 0.2 enter",
}


def pane(app):
    return app.session.panes.slots["lesson"]


def around_the_lesson(app):
    """All that is on screen but the lesson's own pane."""
    app.settle()
    box = app.frame.boxes[pane(app)]
    rows = enumerate(app.frame.rows)
    return "\n".join(plain(crop(row, 0, box.x) if box.holds(box.x, y) else row) for y, row in rows)


def answer(app, name):
    """Do the step as a student would who knows the subject."""
    step = pane(app).sitting.step
    if isinstance(step.ask, Prediction | Choice):
        assert not re.search(
            r"\d%|█(?!█* +(seen|set))|d-separated|blocked", around_the_lesson(app)
        ), app.screen
    if isinstance(step.ask, Prediction):
        typed = figure_text(step.ask.answer)
        assert not re.search(
            rf"(?<![\d.]){re.escape(typed)}(?![\d.]| of)", "".join(map(plain, pane(app).text()))
        )
        # The dentist's answers happen to equal entries of other tables.
        if 0 < step.ask.answer.value < 1 and (name != "joint" or len(typed) > 3):
            assert decimal(step.ask.answer.value) not in around_the_lesson(app).split(), app.screen
        app.type(f"{typed}\n")
    elif isinstance(step.ask, Choice):
        app.press(str(min(step.ask.right) + 1))
    else:
        assert "To do: " in app.screen
        for word in TASKS[name, step.title].split():
            app.press(*([word] if word in ("up", "down", "enter", "space") else word))


@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
@pytest.mark.parametrize("summary", bundled_lessons(), ids=lambda summary: summary.name)
def test_every_lesson_can_be_played_by_keys(summary, size):
    with Driver(size=size) as app:
        app.press("L", *["down"] * (summary.number - 1), "enter")
        for index in range(summary.steps):
            sitting = pane(app).sitting
            assert sitting.index == index
            scene, view = sitting.step.scene, app.session.view
            assert (view.targets, view.sampled) == (scene.targets, scene.sampled)
            assert not re.search("shows more|text's start", app.screen), app.screen
            assert app.session.message[1] != "error", app.screen
            if sitting.step.ask:
                answer(app, summary.name)
                assert "✓" in app.screen, app.screen
                assert "shows more" not in app.screen, app.screen
            app.press("]" if sitting.drilling else "enter")
        right, asked = sitting.score
        assert right == asked
        assert "You have finished" in app.screen
    assert "done" in bntui("lesson", "--json").json["lessons"][summary.number - 1]["progress"]


def test_a_wrong_guess_is_corrected_and_the_place_is_remembered():
    with Driver() as app:
        app.command("lessons base-rates").press("]").type("80")
        assert "read as 80%" in app.screen
        assert not app.session.findings[1:]
        assert "you said 80%. It is 1.6%." in app.press("enter").screen
        assert "1.6%" in around_the_lesson(app)
    with Driver() as app:
        assert "step 2 of 8" in app.press("L").line("Base rates")
        assert "you said 80%" in app.press("enter").screen


def test_revealing_gives_up_and_closing_shows_the_answers_again():
    with Driver() as app:
        app.command("lessons 2").press("enter")
        assert "type a number" in app.screen
        assert "It is 84.9%" in app.press("H").screen
        assert "84.9%" not in app.press("H").screen
        app.press("]", "q")
        assert "1.6%" in app.screen


def test_a_drill_keeps_asking_and_keeps_count():
    with Driver() as app:
        app.command("lessons d-separation").press(*"]" * 8)
        for _ in range(7):
            answer(app, "d-separation")
            app.press("enter")
        assert "7 of 7 right" in app.screen


def test_a_lesson_asks_before_it_drops_unsaved_edits():
    with Driver("dentist") as app:
        edited = editing.set_cell(app.session.network, "Cavity", {}, "yes", 0.5)
        app.session.change("edit", network=edited)
        app.command("lessons tour")
        assert app.session.dialogs
        app.press("escape")
        assert app.session.network is edited
        assert "lesson" not in app.session.panes.slots


def test_a_teachers_errors_are_shown_and_long_text_scrolls(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("steps:\n- {network: burglry, text: a}\n")
    with Driver() as app:
        assert "mine.yaml:2" in "".join(
            app.command(f"lessons {path}").screen.replace("│", "").split()
        )
        lines = "".join(f"    line {number}\n" for number in range(12))
        path.write_text(f"steps:\n- network: burglary\n  text: |\n{lines}")
        app.press("escape").command(f"lessons {path}")
        assert "line 11" not in app.screen
        assert "line 11" in app.press("enter").screen


def test_damaged_progress_is_ignored():
    with Driver() as app:
        record = {"steps": 8, "step": 99, "replies": [[7, "x"], None], "score": "lots"}
        app.session.store.put("lessons", "base-rates", record)
        assert "8 of 8" in app.command("lessons 2").screen
        assert pane(app).sitting.pending


LOOKS = [
    *("O", "O O", "B", "enter", "!", "d", "~", "f", "a", "v", "n", "w", "b", "S", "c", "J", "m"),
    *("= >", "= m down enter >", "m M", "e", "i down enter", "v m", "y", "up 1", "space"),
]


@pytest.mark.parametrize("keys", LOOKS)
def test_hidden_answers_show_nowhere(keys):
    """Two networks whose posteriors differ must look alike, wherever the changed table is not."""
    first = bncore.load("burglary")
    second = editing.set_cell(first, "JohnCalls", {"Alarm": "no"}, "yes", 0.95)
    seen = []
    for network in (first, second):
        with Driver(network, size=(140, 45)) as app:
            app.press("H").command("watch P(Alarm=yes)").command("JohnCalls=yes")
            app.command("find Alarm").press(*keys.split())
            seen.append((re.sub(r"Seed +\d+ *", "", app.screen), app.clipboard))
    assert seen[0] == seen[1]


def test_a_choice_needs_an_option_and_takes_the_arrow_keys():
    with Driver() as app:
        app.command("lessons explaining-away").press("enter")
        assert pane(app).sitting.pending
        assert "✗ The right answer: It stays the same" in app.press("down", "down", "enter").screen


def test_hidden_verdicts_show_nowhere():
    verdicts = re.compile("explaining away|not independent|are independent|blocked|affect", re.I)
    for hide, expected in (("", True), ("H", False)):
        with Driver(size=(140, 45)) as app:
            app.press(*hide).command("Alarm=yes").command("Earthquake=yes")
            assert bool(verdicts.search(app.screen)) == expected
            app.command("independence Burglary, JohnCalls")
            assert bool(verdicts.search(app.screen)) == expected
            assert bool(verdicts.search(app.press("enter").screen)) == expected


def test_a_step_can_bring_the_table_to_the_front_of_a_small_screen():
    with Driver() as app:
        app.command("lessons tour").press(*"]" * 7)
        assert "P(Alarm | Burglary, Earthquake)" in app.screen
        assert "Posteriors" in app.press("]").screen


@pytest.mark.parametrize(
    ("lesson", "words"), [("base-rates", "about 85"), ("explaining-away", "It stays the same")]
)
def test_words_typed_at_a_question_set_off_no_commands(lesson, words):
    with Driver() as app:
        before = app.command(f"lessons {lesson}").session.document
        assert "Esc goes to the nodes" in app.type(words[:2]).screen
        app.type(words[2:])
        assert app.session.document is before
        assert list(app.session.panes.slots) == ["lesson"]
        assert pane(app).focused
        assert not app.session.dialogs
        assert not app.session.modes


@pytest.mark.parametrize("wandering", ["Alarm=no", "open asia"])
def test_a_student_who_has_strayed_can_reset_the_step(wandering):
    with Driver() as app:
        assert "resets" not in app.command("lessons base-rates").press("]").screen
        app.command(wandering)
        assert "r resets the step" in app.screen
        assert "resets" not in app.press("r").screen
        assert list(map(str, app.session.findings)) == ["JohnCalls=yes"]
        assert pane(app).sitting.pending
        assert app.session.view.hidden


def test_a_tiny_screen_shows_the_task_first_and_says_when_a_question_is_cut():
    with Driver(size=(40, 12)) as app:
        assert "↓ shows more" in app.command("lessons explaining-away").screen
        assert "Select Alarm" in app.press("]").screen
        assert "Posteriors" in app.press("enter").screen
        assert "✓ Done" in app.type("/Alarm\n1").screen


def test_a_misspelt_node_is_to_be_renamed():
    with Driver() as app:
        app.command("lessons build-your-own").type("eAslipery\n")
        assert "To do: rename slipery to Slippery" in app.screen


def test_smoothing_the_lessons_own_counts_is_no_work_to_lose():
    with Driver() as app:
        app.command("lessons learning").press(*"]" * 6, "+", "]")
        assert "8 of 9" in app.screen
        assert not app.session.dialogs


@pytest.mark.parametrize("view", sorted(set(VIEWS) - {"table", "counts", "independence"}))
def test_every_view_that_a_step_opens_also_ends_a_task(view, tmp_path):
    step = f"{{network: burglary, text: a, view: {view}, do: {{view: {view}}}}}"
    (tmp_path / "mine.yaml").write_text(f"steps: [{step}]")
    with Driver() as app:
        assert "✓ Done" in app.command(f"lessons {tmp_path / 'mine.yaml'}").screen
