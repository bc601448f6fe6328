"""The recording of a JVM that is killed, crashes, fills the disk or outgrows its bound.

JFRTUI_KILLS is how many JVMs are killed at random moments.
"""

import os
import random
import resource
import signal
import time
from pathlib import Path

import pytest
from support import product, programs
from support.process import start, wait_until

THROW = "jdk.JavaExceptionThrow"
BOUND = 4 << 20


def doomed(jdk, file, *arguments, options="maxsize=4m", flags=()):
    return [jdk.java, product.agent(file, options), *flags, *programs.program("Doomed", *arguments)]


def numbered(oracle, file):
    """The numbers of the exceptions that were written singly, and how many were only counted."""
    events = oracle.events(file, THROW, "jfrtui.ExceptionCount")
    events = [event for event in events if event["thrownClass"] == "Doomed$Numbered"]
    singles = sorted(int(event["message"].split()[0]) for event in events if event.type == THROW)
    return singles, sum(event.get("count", 0) for event in events)


@pytest.mark.jdks(17)
def test_kills_at_random_moments_leave_files_that_both_parsers_read(jdk, oracle, jmc):
    choices = random.Random(1)
    for kill in range(int(os.environ.get("JFRTUI_KILLS", 20))):
        file = Path(f"{kill}.jfr")
        with start(doomed(jdk, file, 10**9)) as jvm:
            # By size, so that start-up, growth and the bound each get their share on any machine.
            size = choices.choice([0, choices.randrange(BOUND * 3 // 4), BOUND * 3 // 4])
            wait_until(lambda: file.exists() and file.stat().st_size >= size)
            time.sleep(choices.uniform(0, 0.5 if size == BOUND * 3 // 4 else 0.1))
            jvm.kill()
            assert jvm.wait() == -signal.SIGKILL
        assert file.stat().st_size <= BOUND
        assert oracle.counts(file) == jmc.counts(file)
        file.unlink()


def test_a_crash_keeps_its_report_and_the_recording(jdk, oracle, jmc):
    flags = ["-XX:ErrorFile=hs_err.log"]
    no_core = lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # noqa: E731
    with start(doomed(jdk, "r.jfr", 1000, "crash", flags=flags), preexec_fn=no_core) as jvm:
        jvm.expect("done")
        wait_until(lambda: is_flushed(oracle))
        jvm.send()
        assert jvm.finish() in (1, -signal.SIGABRT)
    assert "SIGSEGV" in Path("hs_err.log").read_text(errors="replace")
    assert "Doomed.main" in Path("hs_err.log").read_text(errors="replace")
    assert numbered(oracle, "r.jfr") == (list(range(1000)), 0)
    assert jmc.counts("r.jfr") == oracle.counts("r.jfr")


def is_flushed(oracle):
    """A copy made during a write may be torn, which is not what is being tested."""
    Path("copy.jfr").write_bytes(Path("r.jfr").read_bytes())
    try:
        return 999 in numbered(oracle, "copy.jfr")[0]
    except AssertionError:
        return False


@pytest.mark.jdks(17)
def test_jmc_opens_the_finished_chunks_of_a_killed_compressed_recording(jdk, jmc):
    file = Path("r.jfr.lz4")
    with start(doomed(jdk, file, 10**9)) as jvm:
        wait_until(lambda: file.exists() and file.stat().st_size > BOUND // 2)
        jvm.kill()
        jvm.wait()
    assert file.read_bytes().startswith(b"\x04\x22\x4d\x18")
    assert jmc.counts(file)[THROW] > 1000


@pytest.mark.jdks(8, 25)
def test_at_the_bound_dropped_exceptions_live_on_as_counts(jdk, oracle, jmc):
    file = product.record(jdk, programs.program("Doomed", 40000), "maxsize=4m").file
    assert file.stat().st_size <= BOUND
    singles, counted = numbered(oracle, file)
    assert len(singles) + counted == 40000 and len(singles) == len(set(singles)) < 12000
    assert singles[0] == 0 and singles[-1] > 30000
    assert [gap["probe"] for gap in oracle.events(file, "jfrtui.Gap")].count("recording") == 1
    assert jmc.counts(file) == oracle.counts(file)
    assert oracle.counts(file)["jdk.JVMInformation"] >= 1


@pytest.mark.jdks(8, 25)
def test_on_a_full_disk_the_program_runs_on_and_one_line_says_why(jdk, oracle, jmc):
    faults = {"LD_PRELOAD": product.native_library("faults"), "FAULT": "full:25", "FAULT_IN": "jfrtui-agent"}
    result = product.record(jdk, programs.program("Doomed", 20000), env=faults)
    assert result.stdout == "ready\ndone\n"
    (line,) = result.stderr.replace("fault injected\n", "").splitlines()
    assert str(result.file) in line and "No space left on device" in line
    assert jmc.counts(result.file) == oracle.counts(result.file)
    notices = [notice["text"] for notice in oracle.events(result.file, "jfrtui.Notice")]
    assert "the recording ends early: No space left on device" in notices


@pytest.mark.jdks(17)
def test_failing_each_write_in_turn_never_ends_the_program(jdk, oracle):
    for place in range(1, 1000):
        faults = {"LD_PRELOAD": product.native_library("faults"), "FAULT": f"write:{place}",
                  "FAULT_IN": "jfrtui-agent"}
        result = product.record(jdk, programs.program("Doomed", 200), env=faults)
        assert result.stdout == "ready\ndone\n"
        if "fault injected" not in result.stderr:
            break
        assert result.stderr.count("Input/output error") == 1
        if result.file.exists():
            oracle.counts(result.file)
            result.file.unlink()
    assert place > 8
