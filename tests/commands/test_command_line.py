"""What all commands share: flags, suggestions, exit statuses and output that goes nowhere."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from support.handmade import numbered, stack_chunk
from support.printed import printed
from support.product import JFRTUI, jfrtui, summary_counts


@pytest.fixture(autouse=True)
def ticks(scratch_directory):
    Path("x.jfr").write_bytes(bytes(numbered(range(0, 1_000_000, 100))))


@pytest.mark.parametrize("arguments, message", [
    ("sumary x.jfr", "did you mean 'summary'?"),
    ("pirnt x.jfr", "did you mean 'print'?"),
    ("print --stack-dept=3 x.jfr", "did you mean '--stack-depth'?"),
    ("summary x.jfr --fromat json", "did you mean '--format'?"),
    ("summary --format jsno x.jfr", "did you mean 'json'?"),
    ("summary --format xml x.jfr", "choose from text, json"),
    ("print --events test.Tikc x.jfr", "did you mean 'test.Tick'?"),
    ("metadata --events tick x.jfr", "did you mean 'test.Tick'?"),
    ("print --categories Nothing x.jfr", "unknown category 'Nothing'"),
    ("print --stack-depth many x.jfr", "--stack-depth"),
    ("print --stack-depth -1 x.jfr", "--stack-depth"),
    ("print --json --jsonl x.jfr", "choose one"),
    ("print --from soon x.jfr", "soon"),
    ("print x.jfr --events", "--events"),
    ("summary", "usage: jfrtui summary"),
])
def test_wrong_usage_is_one_line_and_status_2(arguments, message):
    result = jfrtui(*arguments.split(), status=2)
    assert message in result.stderr and result.stderr.count("\n") == 1 and not result.stdout


def test_every_command_in_the_help_has_its_own():
    words = [line.split()[1] for line in jfrtui("--help").stdout.splitlines() if line.startswith("  jfrtui ")]
    commands = [word for word in words if word.islower()]
    assert {"summary", "metadata", "print"} <= set(commands)
    for command in commands:
        assert f"jfrtui {command}" in jfrtui(command, "--help").stdout
        assert jfrtui("help", command).stdout == jfrtui(command, "--help").stdout
    assert jfrtui("--version").stdout.startswith("jfrtui 0.")


def test_a_file_may_look_like_a_flag_or_have_any_name():
    for name in "--json", "caf\xe9 \u4e16.jfr":
        os.link("x.jfr", name)
        assert len(printed("--", name)) == 10_000
        assert "test.Tick" in jfrtui("summary", "--", name, env={"LC_ALL": "C"}).stdout


def test_the_selection_applies_to_raw_events():
    assert [values["number"] for values in printed("--from", "0.5s", "--to", "0.5003s", "x.jfr")] == [
        500_000, 500_100, 500_200]
    assert len(printed("--from", "-100ms", "x.jfr")) == 1000
    Path("x.jfr").write_bytes(bytes(numbered(range(5))) + bytes(stack_chunk(3)))
    for flags in ["--thread", "main"], ["--grep", "app.Main"]:
        assert [list(values)[1] for values in printed(*flags, "x.jfr")] == ["sampledThread"]
        assert " Events: 1\n" in jfrtui("summary", *flags, "x.jfr").stdout
    assert summary_counts("x.jfr") == {"test.Tick": 5, "jdk.ExecutionSample": 1}


def test_a_closed_pipe_ends_the_command_quietly():
    with subprocess.Popen([JFRTUI, "print", "--json", "x.jfr"], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          restore_signals=False) as command:
        command.stdout.read(10)
        command.stdout.close()
        assert command.stderr.read() == b"" and command.wait() == -signal.SIGPIPE


@pytest.mark.parametrize("command", ["summary", "metadata", "print"])
def test_a_full_disk_is_reported_once(command):
    with open("/dev/full", "w") as full:
        result = subprocess.run([JFRTUI, command, "x.jfr"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (1, "jfrtui: cannot write the output: No space left on device\n")


def test_slow_work_shows_progress_on_a_terminal_and_clears_it():
    screen, terminal = os.openpty()
    with subprocess.Popen([JFRTUI, "summary", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=terminal) as command:
        shown = os.read(screen, 999)
        output, _ = command.communicate(Path("x.jfr").read_bytes())
    assert shown.startswith(b"\rOpening") and b"test.Tick" in output
    while not shown.endswith(b"\r\x1b[K"):
        shown += os.read(screen, 999)
