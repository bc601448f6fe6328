"""Any terminal: what is sent to it, and the state in which it is left."""

import os
import re
import signal
from pathlib import Path

import pytest
from support import process
from support.product import jfrtui

from .tmux import Terminal, command_line, terminal, viewer

COLOUR = r"\x1b\[(\d+;)*[34][0-8][;m]"


def modes(screen: Terminal) -> list[str]:
    return [screen.variable(name) for name in ("alternate_on", "mouse_any_flag", "cursor_flag")]


def viewer_pid(screen: Terminal) -> int:
    shell = screen.variable("pane_pid")
    return int(Path(f"/proc/{shell}/task/{shell}/children").read_text())


@pytest.mark.parametrize("ending, status", [("q", 0), ("C-c", 130), ("SIGTERM", 143)])
def test_ending_restores_the_terminal(shop: Path, ending: str, status: int) -> None:
    script = f"stty -g >before; {command_line(shop)}; status=$?; stty -g >after; (exit $status)"
    with terminal(script) as screen:
        screen.expect("Overview")
        process.wait_until(lambda: modes(screen) == ["1", "1", "0"])
        if ending == "SIGTERM":
            os.kill(viewer_pid(screen), signal.SIGTERM)
        else:
            screen.press(ending)
        assert screen.status() == status
        assert modes(screen) == ["0", "0", "1"]
    assert Path("before").read_text() == Path("after").read_text()


def test_ctrl_z_gives_the_terminal_back_until_fg(shop: Path) -> None:
    with terminal("PS1=ready: HISTFILE= bash --norc -i") as screen:
        screen.expect("ready:")
        screen.type(command_line(shop) + "\r")
        screen.expect("Overview")
        screen.press("C-z")
        screen.expect("Stopped")
        assert modes(screen) == ["0", "0", "1"]
        screen.resize(100, 30)
        screen.type("fg\r")
        screen.expect(r"^.{90,}q quit")
        screen.press("3")
        screen.expect("NumberFormatException")
        assert modes(screen) == ["1", "1", "0"]


def test_it_ends_with_its_terminal(shop: Path) -> None:
    with terminal(f"trap '' HUP; {command_line(shop)}; echo $? >status") as screen:
        screen.expect("Overview")
    process.wait_until(Path("status").exists, "the viewer's end")


def test_a_resize_keeps_the_place(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.type("3/IllegalState\r")
        screen.expect("^> +7 ")
        screen.resize(4, 2)
        screen.resize(200, 50)
        text = screen.expect(r"^> +7 +java\.lang\.IllegalStateException", r"^.{190,}q quit")
        assert "q quit" in text.splitlines()[49]


def test_text_from_the_recording_stays_text(shop: Path) -> None:
    with viewer(shop, size=(200, 50)) as screen:
        screen.type("3/IllegalState\reG\r")
        screen.expect("本屋 cafe\u0301 .]2;hijacked..\\[2J<script>", r"\[3 Exceptions\]")
        assert "hijacked" not in screen.variable("pane_title")


def test_wide_characters_keep_the_columns_straight(shop: Path) -> None:
    with viewer(shop, size=(200, 50)) as screen:
        screen.type("3bbb")
        lines = screen.expect(r"\[message\]", "本屋").splitlines()
    column = next(line for line in lines if "Message" in line)
    row = next(line for line in lines if "本屋" in line)
    assert row.index("本屋") == column.index("Message")


def test_outside_utf8_every_screen_is_ascii(shop: Path) -> None:
    with viewer(shop, size=(200, 50), environment={"LC_ALL": "C"}) as screen:
        for key, text in zip("12345678", ["Router", "main spent", r"\?\? cafe\?", "unstable_if", "Parser",
                                          "indexer", "Bookshop", "jdk.ClassLoad"]):
            screen.press(key)
            assert screen.expect(rf"\[{key} ", text).isascii()


@pytest.mark.parametrize("environment, coloured, rich", [
    ({}, True, True), ({"TERM": "xterm"}, True, False), ({"NO_COLOR": "1"}, False, False),
    ({"TERM": "vt220"}, False, False)])
def test_colours_are_those_that_the_terminal_has(shop: Path, environment: dict[str, str],
                                                 coloured: bool, rich: bool) -> None:
    with viewer(shop, environment=environment) as screen:
        screen.press("3")
        screen.expect("^> +200 ")
        capture = screen.text(colours=True)
    assert bool(re.search(COLOUR, capture)) == coloured
    assert ("8;5;" in capture) == rich


def test_a_terminal_that_cannot_be_drawn_on_is_named(shop: Path) -> None:
    with terminal(command_line(shop), (200, 24), {"TERM": "dumb"}) as screen:
        assert screen.status() == 1
        screen.expect('terminal of type "dumb"')


def test_the_recording_may_come_from_standard_input(shop: Path) -> None:
    with terminal(f"gzip <{shop} | {command_line('-')}") as screen:
        screen.expect("Overview")
        screen.press("3")
        screen.expect("^> +200 ")


def test_a_file_that_is_no_recording_is_named() -> None:
    Path("notes.txt").write_text("not a recording\n" * 10)
    assert "notes.txt" in jfrtui("notes.txt", status=1).stderr
    with terminal(command_line("missing.jfr")) as screen:
        assert screen.status() == 1
        screen.expect("missing.jfr.*No such file")


def test_a_cut_file_opens_and_ends_with_status_3(shop: Path) -> None:
    Path("cut.jfr").write_bytes(shop.read_bytes() + shop.read_bytes()[:1000])
    with viewer("cut.jfr", size=(200, 50)) as screen:
        screen.expect("damaged", "indexer")
        screen.press("q")
        assert screen.status() == 3
        screen.expect("cut.jfr.*(offset|byte)")
