from tests.driver import Driver


def test_the_verdict_follows_the_findings_while_the_pair_stays():
    with Driver() as app:
        app.command("find Burglary").press("i")
        assert "Burglary and Earthquake are independent" in app.screen
        assert "at the collider Alarm: no finding on it or below it" in app.screen
        assert "Can still affect Burglary: Alarm, JohnCalls and MaryCalls" in app.screen
        app.command("find JohnCalls").press("1")
        assert "Burglary and Earthquake are not independent" in app.screen
        assert "its descendant JohnCalls has a finding" in app.screen
        assert "≠" in app.screen
        assert "no path joins them" in app.command("do(Alarm=yes)").screen


def test_the_other_node_is_picked_from_a_list_with_verdicts():
    with Driver() as app:
        app.command("Alarm=yes").command("independence JohnCalls").press("enter")
        assert app.screen.count(" independent  ") >= 3
        app.type("burg\n")
        assert "JohnCalls ← [Alarm] ← Burglary" in app.screen
        assert "Burglary → [Alarm] → JohnCalls" in app.press("<").screen


def test_hidden_answers_include_the_verdict():
    with Driver() as app:
        app.command("independence Burglary, Earthquake").press("H")
        assert "are independent" not in app.screen
        assert "not independent" not in app.press("enter").screen


def test_the_graph_marks_the_blanket_while_the_pane_is_open():
    with Driver() as app:
        app.press("v").command("independence JohnCalls, MaryCalls")
        assert "Alarm ■" in app.screen
        assert "■" not in app.press("escape").screen


def test_explaining_away_is_named_as_it_happens():
    with Driver() as app:
        app.command("Alarm=yes").command("Earthquake=yes")
        assert "explaining away" in app.screen
    with Driver("wet-grass") as app:
        app.command("WetGrass=yes").command("Sprinkler=yes")
        assert "explaining away" not in app.screen


def test_an_observed_end_is_not_passed_off_as_a_blocked_path():
    with Driver(size=(120, 40)) as app:
        app.command("Alarm=yes").command("independence Burglary, Earthquake")
        assert "but only because Earthquake is known" in app.command("Earthquake=yes").screen
        assert "every path is blocked" in app.command("find Alarm").press("x").screen


def test_a_class_sees_the_question_while_the_answers_are_hidden():
    with Driver() as app:
        app.press("H").command("find Alarm").press("1", "i")
        assert "Given Alarm=yes, are Burglary and Earthquake independent?" in app.screen


def test_explaining_away_is_named_when_the_answers_are_revealed():
    with Driver() as app:
        app.press("H").command("Alarm=yes").command("Earthquake=yes")
        assert "explaining away" in app.press("H").screen
