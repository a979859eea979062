from pytest_diagbench.episode.building import status
from pytest_diagbench.progress import StatusLine


def written(*, is_terminal):
    parts = []
    with StatusLine(parts.append, is_terminal=is_terminal) as line:
        line.show("1 of 3")
        line.note("downloaded")
        line.show("2 of 3")
        line.show("done")
    return "".join(parts).replace("diagbench: ", "")


def test_a_terminal_keeps_one_line_below_the_notices():
    assert written(is_terminal=True) == "\r\x1b[K".join(
        ["", "1 of 3", "downloaded\n1 of 3", "2 of 3", "done\n"]
    )


def test_a_log_gets_the_first_status_and_the_last():
    assert written(is_terminal=False) == "1 of 3\ndownloaded\ndone\n"


def test_the_estimate_goes_by_the_share_of_the_work():
    assert status(1, 90, 20, 0.01).endswith("1 of 90, 20 s so far")
    assert status(45, 90, 120, 0.25).endswith("45 of 90, about 6 min left")
    assert status(90, 90, 75, 1) == "prepared 90 cases in 75 s"
