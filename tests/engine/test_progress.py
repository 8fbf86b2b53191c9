"""Progress is for a terminal alone, and never reaches standard output."""

import io
import sys

import pytest

from autograder.progress import progress, say, track


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def streams(monkeypatch):
    def set_up(out, err):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys, "stdout", out)
        monkeypatch.setattr(sys, "stderr", err)
        return out, err

    return set_up


def job():
    with progress("Marking [b]"):
        for number in track([1, 2], "Writing"):
            say(f"line {number}")


def test_a_terminal_sees_each_step_and_a_pipe_gets_only_the_output(streams):
    out, err = streams(io.StringIO(), Terminal())
    job()
    assert out.getvalue() == "line 1\nline 2\n"
    assert "Marking [b]" in err.getvalue() and "0 of 2" in err.getvalue()
    assert "line" not in err.getvalue()


def test_output_for_the_terminal_goes_above_the_bars(streams):
    _, err = streams(Terminal(), Terminal())
    job()
    assert "\x1b[2Kline 2\n" in err.getvalue()


def test_a_log_gets_no_progress(streams):
    out, err = streams(io.StringIO(), io.StringIO())
    job()
    assert (out.getvalue(), err.getvalue()) == ("line 1\nline 2\n", "")


def test_an_error_takes_the_bar_away(streams):
    _, err = streams(io.StringIO(), Terminal())
    with pytest.raises(ZeroDivisionError):
        for number in track([0], "Dividing"):
            print(1 / number)
    assert sys.stderr is err and err.getvalue().count("\x1b[?25h") == 1
