"""Text from a recording stays text in every format."""

import csv
import fcntl
import io
import os
import pty
import re
import struct
import subprocess
import termios
from contextlib import suppress

import pytest
from support.product import JFRTUI, jfrtui
from support.scripted import S, Script, view

FORMULAS = ["=1+1", "+SUM(A)", "-x", "@cmd", "  =x", "＝x", "a;=b"]
AWKWARD = ['say "hi", twice', "two\nlines", "\x1b[2J\x9b\u202e", "a|b <script> `c` *d* [e](f) @user #12", "日本語"]


def messages(texts):
    script = Script()
    for count, text in enumerate(reversed(texts), 1):
        script.throw("com.shop.Failure", "com.shop.App.main:9", count, message=text)
    return script.write()


def output(file, form, *flags):
    return jfrtui("view", "exceptions", "--by", "message", "--format", form, *flags, file).stdout


def on_terminal(columns, *arguments):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    with subprocess.Popen([JFRTUI, *arguments], stdout=theirs, env={**os.environ, "LC_ALL": "C.UTF-8"}):
        os.close(theirs)
        text = b""
        with suppress(OSError):  # the end of a terminal's output
            while data := os.read(ours, 65536):
                text += data
    os.close(ours)
    return text.decode().splitlines()


@pytest.mark.parametrize("separator", ",;")
def test_no_csv_cell_is_a_formula(separator):
    rows = list(csv.reader(io.StringIO(output(messages(FORMULAS), "csv")), delimiter=separator))
    assert len(rows) == 1 + len(FORMULAS)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_csv_keeps_quotes_and_commas_and_negative_numbers():
    rows = list(csv.DictReader(io.StringIO(output(messages(AWKWARD), "csv"))))
    assert (rows[0]["message"], rows[0]["count"], rows[-1]["message"]) == (AWKWARD[0], "5", AWKWARD[-1])
    file = Script().add("shop.Order", S, id=-5).write()
    assert next(csv.DictReader(io.StringIO(jfrtui("view", "Order", "--format", "csv", file).stdout)))["id"] == "-5"


def test_csv_marks_lower_bounds_and_keeps_notes_off_standard_output():
    file = Script().throw("a.E", "a.B.c:1").add("jdk.DataLoss", S, amount=1).write()
    result = jfrtui("view", "exceptions", "--by", "type", "--format", "csv", file)
    assert result.stdout == "count,exception,share,count_at_least\n1,a.E,1,true\n"
    assert "lost" in result.stderr


def test_json_keeps_text_exactly():
    rows = view("exceptions", messages(FORMULAS + AWKWARD), "--by", "message")["rows"]
    assert [row["message"] for row in rows] == FORMULAS + AWKWARD


@pytest.mark.parametrize("form", ["text", "markdown", "csv", "json"])
def test_no_control_character_is_written(form):
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", output(messages(AWKWARD), form))


def test_markdown_cells_hold_no_markup():
    table = [line for line in output(messages(AWKWARD), "markdown").splitlines() if line.startswith("|")]
    assert len(table) == 2 + len(AWKWARD)
    for line in table[2:]:
        plain = re.sub(r"\\.", "", line).replace("<!---->", " ")
        assert plain.count("|") == 4
        assert not re.search(r"[<`*\[]|@\w|#\d", plain)


def test_text_shows_a_screenful_unless_told_otherwise():
    file = messages([f"kind {chr(97 + i // 26)}{chr(97 + i % 26)}" for i in range(40)])
    assert output(file, "text").count("kind") == 25
    assert "and 15 more; --limit 0 shows all" in output(file, "text")
    assert output(file, "text", "--limit", 0).count("kind") == 40
    assert output(file, "csv").count("kind") == 40
    assert output(file, "csv", "--limit", 3).count("kind") == 3


def test_a_terminal_gets_shorter_packages_and_a_pipe_whole_names():
    method = "com.shop.checkout.payment.gateway.internal.CardValidator.validate:120"
    file = Script().throw("java.lang.IllegalArgumentException", method, message="why " * 50).write()
    lines = on_terminal(80, "view", "exceptions", file)
    assert max(map(len, lines)) <= 80
    assert "CardValidator.validate:120" in lines[-1] and "IllegalArgumentException" in lines[-1]
    assert method in jfrtui("view", "exceptions", file).stdout


def test_charts_are_ascii_outside_utf8():
    file = messages(["a"])
    assert jfrtui("view", "overview", file, env={**os.environ, "LC_ALL": "C"}).stdout.isascii()
    assert "█" in jfrtui("view", "overview", file, env={**os.environ, "LC_ALL": "C.UTF-8"}).stdout
