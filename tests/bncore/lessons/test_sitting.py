import numpy as np
import pytest

import bncore
from bncore import editing, enumeration
from bncore.evidence import resolve
from bncore.lessons import Figure, Prediction, Sitting, Situation, Task, load_lesson


@pytest.mark.parametrize("typed", ["28", "28%", "0.28", ".28", "0,28", "7/25", " 28 % "])
def test_a_chance_is_read_as_people_type_it(typed):
    assert Prediction("", Figure(0.284, "chance")).read(typed) == pytest.approx(0.28)


@pytest.mark.parametrize("typed", ["", "high", "101", "-1", "3/2"])
def test_what_is_no_chance_is_refused(typed):
    with pytest.raises(bncore.Error):
        Prediction("", Figure(0.284, "chance")).read(typed)


@pytest.mark.parametrize(
    ("answer", "within", "typed", "close"),
    [
        (Figure(0.284, "chance"), None, "25", True),
        (Figure(0.284, "chance"), 0.02, "25", False),
        (Figure(0.001, "chance"), None, "1%", False),
        (Figure(0.999, "chance"), None, "99%", False),
        (Figure(0, "chance"), None, "0", True),
        (Figure(1023, "whole"), None, "1,023", True),
        (Figure(1023, "whole"), None, "1024", False),
    ],
)
def test_what_counts_as_close(answer, within, typed, close):
    prediction = Prediction("", answer, within)
    assert prediction.is_close(prediction.read(typed)) == close


def test_only_the_first_reply_counts():
    sitting = Sitting(load_lesson("base-rates"), 1)
    sitting.predict("90%")
    sitting.go(1)
    sitting.predict("1.6%")
    assert not sitting.pending
    assert sitting.score[0] == 0


def test_a_task_names_the_findings_that_are_missing_or_extra():
    network = bncore.load("asia")
    task = Task(findings=resolve(network, "likelihood(Smoker=0.8:0.1)"))

    def lacking(findings):
        return task.lacking(Situation(network, resolve(network, findings)))

    assert lacking("Smoker=yes") == "enter the finding likelihood(Smoker=0.8:0.1)"
    assert lacking("likelihood(Smoker=8:1), Visit=no") == "retract Visit=no"
    assert lacking("likelihood(Smoker=8:1)") == ""


def test_a_built_network_may_differ_in_order_but_not_in_numbers():
    wanted = bncore.load("burglary")
    task = Task(wanted)
    reordered = editing.reorder_states(wanted, "Alarm", ["no", "yes"])
    assert task.lacking(Situation(reordered)) == ""
    wrong = editing.set_cell(reordered, "Burglary", {}, "yes", 0.0015)
    assert task.lacking(Situation(wrong)) == "make P(Burglary=yes) 0.001"
    cut = editing.remove_arrow(wanted, "Alarm", "JohnCalls")
    assert task.lacking(Situation(cut)) == "add an arrow from Alarm to JohnCalls"


def test_the_drill_goes_on_and_its_verdicts_agree_with_the_numbers():
    lesson = load_lesson("d-separation")
    sitting = Sitting(lesson, len(lesson.steps) - 1, seed=4)
    questions, separated = set(), 0
    for _ in range(60):
        scene, choice = sitting.step.scene, sitting.step.ask
        words = choice.question.split()
        pair = [scene.network.index[words[at]] for at in (1, 3)]
        joint = enumeration.marginal(
            enumeration.posterior_worlds(scene.network, scene.findings)[0], pair
        )
        if choice.right == {0}:
            assert joint == pytest.approx(np.outer(joint.sum(1), joint.sum(0)))
            separated += 1
        questions.add((scene.network.parents, choice.question))
        sitting.choose(0)
        sitting.go(sitting.index)
    assert len(questions) > 50
    assert 15 < separated < 45
    assert sum(reply.right for reply in sitting.drilled) == separated
