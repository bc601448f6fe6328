"""jfrtui record -- COMMAND"""

import os
import shlex
import signal
from pathlib import Path

import pytest
from support import jdks, process, programs
from support.product import JFRTUI, jfrtui


def hello(jdk=None):
    return [str((jdk or jdks.newest()).java), *programs.program("HelloWorld")]


def listed(stderr):
    lines = [line for line in stderr.splitlines() if line.startswith("jfrtui: wrote ")]
    return sorted(line.removeprefix("jfrtui: wrote ").rpartition(" (")[0] for line in lines)


def test_records_with_no_option_and_leaves_standard_output_alone(jdk, oracle):
    result = jfrtui("record", "--", *hello(jdk))
    assert result.stdout == "Hello, World\n"
    assert listed(result.stderr) == ["recording.jfr"]
    (jvm,) = oracle.events("recording.jfr", "jdk.JVMInformation")
    assert jvm["javaArguments"] == "HelloWorld"


def test_awkward_paths_reach_the_jvm_whatever_its_directory(jdk, oracle, monkeypatch):
    folder = Path("""it's "100%p", é""")
    folder.mkdir()
    monkeypatch.chdir(folder)
    script = f"cd / && exec {shlex.join(hello(jdk))}"
    result = jfrtui("record", "-o", "a b,c=d.jfr", "--", "sh", "-c", script)
    assert listed(result.stderr) == os.listdir() == ["a b,c=d.jfr"]
    assert oracle.counts("a b,c=d.jfr")


def test_the_users_tool_options_still_apply():
    environment = {**os.environ, "JAVA_TOOL_OPTIONS": "-XX:+PrintCommandLineFlags"}
    assert "-XX:MaxHeapSize" in jfrtui("record", "--", *hello(), env=environment).stdout


def test_each_jvm_of_a_script_gets_a_file_and_each_is_listed(oracle, jmc):
    java = shlex.join(hello())
    result = jfrtui("record", "--", "sh", "-c", f"{java}; {java} & {java} & {java}; wait")
    assert listed(result.stderr) == sorted(os.listdir())
    pids = [oracle.events(file, "jdk.JVMInformation")[0]["pid"] for file in os.listdir()]
    assert len(set(pids)) == len(pids) == 4
    assert all(jmc.counts(file) for file in os.listdir())


def test_a_file_from_an_earlier_run_is_kept_but_not_listed():
    Path("recording.jfr").write_text("old")
    assert listed(jfrtui("record", "--", *hello()).stderr) == ["recording.jfr"]
    assert Path("recording.1.jfr").read_text() == "old"


def test_flags_become_agent_options(oracle):
    jfrtui("record", "--exceptions", "off", "--", jdks.newest().java,
           *programs.program("Service"), input="5\n")
    assert "jdk.JavaExceptionThrow" not in oracle.counts("recording.jfr")


def test_exits_as_the_command_did():
    assert "nothing was recorded" in jfrtui("record", "--", "sh", "-c", "exit 7", status=7).stderr
    jfrtui("record", "--", "sh", "-c", "kill -USR1 $$", status=-signal.SIGUSR1)
    assert "No such file" in jfrtui("record", "--", "./missing", status=127).stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_reaches_the_command_and_nothing_is_lost(oracle, number):
    command = [JFRTUI, "record", "--", jdks.newest().java, *programs.program("Service")]
    with process.start(command) as run:
        run.send("10")
        run.expect("done")
        run.send_signal(number)
        assert run.wait(process.TIMEOUT_S) == 128 + number
        assert listed(run.output) == ["recording.jfr"]
    thrown = [e["thrownClass"] for e in oracle.events("recording.jfr", "jdk.JavaExceptionThrow")]
    assert thrown.count("Service$Refusal") == 10


@pytest.mark.parametrize("flags, hint", [
    (["--interval", "soon"], "option interval"),
    (["--intervall", "5ms"], "did you mean '--interval'"),
    (["--pid", "1"], "either"),
    (["--stop"], "either"),
])
def test_wrong_usage_runs_nothing(flags, hint):
    assert hint in jfrtui("record", *flags, "--", "touch", "ran", status=2).stderr
    assert not os.listdir()


def test_exact_depth_is_printed():
    result = jfrtui("record", "--depth", "exact", "--", jdks.newest().java,
                    *programs.program("Recursion", "spike", 3000, 10))
    assert "exactly 3,000" in result.stderr


def test_open_into_a_pipe_prints_the_overview():
    result = jfrtui("record", "--open", "--", *hello())
    assert result.stdout == "Hello, World\n" + jfrtui("recording.jfr").stdout
