from tests.command import bntui


def test_the_list_shows_each_lesson_and_its_progress():
    lessons = bntui("lesson", "--json").json["lessons"]
    assert len(lessons) == len(bntui("lesson").out.splitlines()) == 11
    assert lessons[1]["name"] == "base-rates"
    assert lessons[1]["progress"] == f"{lessons[1]['steps']} steps"


def test_without_a_terminal_a_lesson_is_printed_with_its_answers_last():
    questions, answers = bntui("lesson", "base-rates").out.split("\nAnswers\n")
    assert "It is 1.6%." in answers
    assert "1.6%" not in questions
    assert bntui("lesson", 2, "--no-answers").out.strip() == questions.strip()


def test_a_printed_drill_gives_the_arrows_and_follows_its_seed():
    first, second = (bntui("lesson", "d-separation", "--seed", seed).out for seed in (1, 2))
    assert "Practice: A → " in first
    assert first != second


def test_check_points_at_the_line(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("steps:\n- network: burglary\n  text: It is {P(Alrm=yes)}.\n")
    outcome = bntui("lesson", path, "--check")
    assert outcome.status == 1
    assert "mine.yaml:3: " in outcome.err
    assert "did you mean Alarm" in outcome.err
    assert "cannot read" in bntui("lesson", tmp_path / "gone.yaml").err
    assert bntui("lesson", "--check").status == 2
