"""Deoptimizations, against the JVM's compilation log and Flight Recorder in the same run."""

import re
from collections import Counter
from pathlib import Path

import pytest
from support import process, product, programs
from support.attaching import attached

LOG = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+LogCompilation", "-XX:LogFile=compilation.log"]
TRAP = "jdk.Deoptimization"
FRAME = "jfrtui.FrameDeoptimization"


def logged(tag):
    """The attributes of what threads logged as they ran, with those of the innermost scope."""
    text = Path("compilation.log").read_text(errors="replace").partition("</tty>")[0]
    text = text.replace("&lt;", "<").replace("&gt;", ">")
    found = re.findall(rf"^<{tag} (thread=.*)\n<jvms (.*)", text, re.MULTILINE)
    return [dict(re.findall(r"(\w+)='(.*?)'", f"{head} {scope}")) for head, scope in found]


def short_name(method):
    return re.split(r"[. ]", method)[-1]


def logged_traps():
    return Counter(
        (int(trap["compile_id"]), trap["method"].split()[1], int(trap["bci"]),
         trap["reason"].split("_or_")[0], trap["action"])
        for trap in logged("uncommon_trap")
    )


def recorded_traps(events):
    return Counter(
        (trap["compileId"], short_name(trap["method"]), trap["bci"],
         trap["reason"].split("_or_")[0], trap["action"])
        for trap in events
    )


def test_traps_match_the_log_under_each_collector(jdk, collector, oracle):
    run = product.record(jdk, programs.program("Deopts"), flags=[*collector, *LOG, "-Xbatch"])

    traps = oracle.in_time(run.file, TRAP)
    assert recorded_traps(traps) == logged_traps()
    assert {"unstable_if", "class_check", "null_check", "range_check", "div0_check"} <= {
        trap["reason"] for trap in traps
    }
    assert all(trap["stackTrace"][0].method == trap["method"] for trap in traps)
    inlined = [trap["stackTrace"] for trap in traps if trap["method"] == "Deopts.inner"]
    assert inlined[0].methods[:3] == ["Deopts.inner", "Deopts.middle", "Deopts.outer"]
    assert inlined[0].methods[-1] == "Deopts.main"


def test_traps_of_a_real_program_match_the_log_of_a_stripped_jvm(jdk, oracle):
    run = product.record(jdk.stripped(), programs.javac(jdk), flags=LOG)

    traps = oracle.events(run.file, TRAP)
    assert traps
    assert recorded_traps(traps) == logged_traps()
    assert all(trap["stackTrace"] for trap in traps)


@pytest.mark.jdks(since=17)
def test_traps_equal_flight_recorders_field_for_field(jdk, oracle):
    Path("traps.jfc").write_text(
        f'<configuration version="2.0"><event name="{TRAP}"><setting name="enabled">true</setting>'
        '<setting name="stackTrace">true</setting></event></configuration>'
    )
    flags = ["-XX:StartFlightRecording=settings=traps.jfc,filename=theirs.jfr"]
    run = product.record(jdk, programs.program("Deopts", "storm", 2000), flags=flags)

    def described(file):
        fields = "compileId compiler lineNumber bci instruction reason action".split()
        traps = sorted(oracle.events(file, TRAP), key=lambda trap: trap["startTime"])
        return [
            ([trap[field] for field in fields], short_name(trap["method"]),
             [(short_name(frame.method), frame.line) for frame in trap["stackTrace"]])
            for trap in traps
            if trap["stackTrace"] and trap["stackTrace"][-1].method == "Deopts.main"
        ]

    assert len(described("theirs.jfr")) >= 5
    assert described(run.file) == described("theirs.jfr")


def test_a_frame_that_class_loading_invalidates_is_told_from_transfers_to_osr_code(jdk, oracle):
    run = product.record(jdk, programs.program("Deopts"), flags=[*LOG, "-Xbatch"])

    frames = oracle.events(run.file, FRAME)
    invalidated = [frame for frame in frames if frame["cause"] == "invalidated"]
    assert any("Deopts.invalidated" in frame["stackTrace"].methods for frame in invalidated)
    transfers = max(event["count"] for event in oracle.events(run.file, "jfrtui.OsrTransfers"))
    assert transfers > 0
    if jdk.version > 8:  # which logs only traps
        assert len(frames) + transfers == len(logged("deoptimized"))


@pytest.mark.jdks(17)
def test_frames_that_exception_events_deoptimize_are_marked_as_ours(jdk, oracle):
    run = product.record(jdk, programs.program("Deopts", "storm", 20000), "exceptions=thrown")

    causes = Counter(frame["cause"] for frame in oracle.events(run.file, FRAME))
    assert causes.most_common(1)[0][0] == "jfrtui_exceptions_thrown"


@pytest.mark.jdks(8, 11)
def test_frames_that_our_retransformation_invalidates_are_marked_as_ours(jdk, oracle):
    flags = ["-Xcomp", "-XX:TieredStopAtLevel=1", "-XX:CompileCommand=compileonly,Launcher::main"]
    with process.start([jdk.java, *flags, *programs.program("Launcher")]) as jvm:
        jvm.expect("ready")
        with attached(jvm.pid, "attached.jfr", "exceptions=created"):
            jvm.send("VmOperations")
            jvm.expect("done")

    frames = [(frame["method"], frame["cause"]) for frame in oracle.events("attached.jfr", FRAME)]
    assert frames == [("Launcher.main", "jfrtui_retransform")]


def test_each_attach_sees_the_traps_of_its_own_time(jdk, oracle):
    command = [jdk.stripped().java, *LOG, "-Xbatch", *programs.program("Launcher")]
    with process.start(command) as jvm:
        jvm.expect("ready")
        for number, file in enumerate(["first.jfr", "second.jfr"], 1):
            with attached(jvm.pid, file):
                jvm.send("Deopts")
                jvm.expect("done", number)
        assert jvm.finish() == 0

    first, second = (recorded_traps(oracle.events(file, TRAP)) for file in ("first.jfr", "second.jfr"))
    assert all(trap["stackTrace"] for trap in oracle.events("second.jfr", TRAP))
    assert first + second <= logged_traps()
    in_program = {
        int(trap["compile_id"]) for trap in logged("uncommon_trap") if trap["method"].startswith("Deopts ")
    }
    assert not [trap for trap in logged_traps() - first - second if trap[0] in in_program]
    assert all(len({trap[3] for trap in traps}) >= 5 for traps in (first, second))
