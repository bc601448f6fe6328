"""The agent's options, what it keeps out of a recording, and its use of memory."""

import itertools
import os
import re
from pathlib import Path

import pytest
from support import product, programs
from support.process import private_bytes, run, start, wait_until
from support.product import agent, record

HELLO = programs.program("HelloWorld")


@pytest.mark.parametrize(
    ("option", "named"),
    [("intervall=1ms", ["intervall", "interval,", "maxsize"]), ("interval=5", ["interval", "ms"]),
     ("exceptions=all", ['"all"', "created|thrown"]), ("maxsize=1k", ["maxsize", "4MB"])],
)
def test_a_wrong_option_stops_the_launch_with_one_line(jdk, option, named):
    result = record(jdk, HELLO, option, status=1)
    assert result.stdout == "" and result.stderr.count("\n") == 1
    assert all(word in result.stderr for word in named)
    assert not result.file.exists()


def test_with_no_option_it_records_quietly(jdk, oracle):
    result = run([jdk.java, f"-agentpath:{product.AGENT}", *HELLO])
    assert (result.stdout, result.stderr) == (run([jdk.java, *HELLO]).stdout, "")
    assert oracle.counts("recording.jfr")["jdk.JVMInformation"] == 1


def test_it_keeps_the_main_class_but_no_environment_property_or_argument(jdk, oracle):
    environment = {**os.environ, "TOKEN": "planted-environment"}
    file = record(jdk, [*HELLO, "planted-argument"], flags=["-Dkey=planted-property"], env=environment).file
    assert b"planted" not in file.read_bytes()
    assert oracle.events(file, "jdk.JVMInformation")[0]["javaArguments"] == "HelloWorld"


def test_a_second_copy_declines_in_one_line(jdk, oracle):
    result = record(jdk, HELLO, flags=[agent("second.jfr")])
    assert result.stderr.count("\n") == 1 and "already recording" in result.stderr
    assert oracle.counts(result.file) and not Path("second.jfr").exists()


def test_without_internals_one_line_and_the_recording_say_what_is_off(jdk, oracle):
    result = record(jdk, HELLO, "internals=off")
    assert result.stderr.count("\n") == 1 and "plain JVMTI" in result.stderr
    notices = oracle.events(result.file, "jfrtui.Notice")
    assert any(notice["text"] in result.stderr for notice in notices)


def test_duration_ends_the_recording_and_the_program_runs_on(jdk, oracle):
    def is_open():
        return any(link.resolve().name == "r.jfr" for link in Path(f"/proc/{jvm.pid}/fd").iterdir())

    with start([jdk.java, agent("r.jfr", "duration=300ms"), *programs.program("Variety", 1000)]) as jvm:
        jvm.expect("round")
        wait_until(lambda: not is_open())
        closed = Path("r.jfr").read_bytes()
        jvm.send()
        assert jvm.finish() == 0
        assert "total=2000" in jvm.output
    assert Path("r.jfr").read_bytes() == closed and oracle.counts("r.jfr")


@pytest.mark.jdks(17)
def test_memory_stays_flat_and_counts_stay_true_when_nothing_repeats(jdk):
    rounds, heap = 16, ["-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC"]
    sizes = []
    with start([jdk.java, agent("r.jfr"), *heap, *programs.program("Variety", 100_000)]) as jvm:
        for done in range(1, rounds + 1):
            jvm.expect("round", done)
            sizes.append(private_bytes(jvm.pid))
            if done < rounds:
                jvm.send()
        # The stacks alone were 400 MB. They are held until the disk has taken them, and 32 MB of
        # buffers may stay.
        wait_until(lambda: private_bytes(jvm.pid) < min(sizes) + (60 << 20), f"memory to fall from {sizes}")
        assert jvm.finish() == 0

    rows = product.jfrtui("view", "exceptions", "--by", "type", "--format", "csv", "r.jfr").stdout
    assert re.search(rf"^(?=.*Variety\$Novel).*\b{rounds * 100_000}\b", rows, re.MULTILINE), rows


@pytest.mark.jdks(8, 25)
@pytest.mark.parametrize("options", ["", "native=on,gdb=on"])
def test_no_failed_allocation_ends_the_program(jdk, oracle, options):
    arguments = programs.program("Variety", 50)
    for victim in itertools.count(1):
        faults = {"LD_PRELOAD": str(product.native_library("faults")), "FAULT_IN": "jfrtui-agent",
                  "FAULT": f"alloc:{victim}"}
        result = record(jdk, arguments, options, file=f"{victim}.jfr", env={**os.environ, **faults})
        assert result.stdout == "round\ntotal=50\n"
        if result.file.exists():
            oracle.counts(result.file)
        if "fault injected" not in result.stderr:
            break
    assert victim > 10
