"""jfrtui repair: files that the JDK or JMC refuse or misread become ones that they read rightly."""

import stat
from pathlib import Path

import pytest
from support import jdks, oracles, product, programs
from support.process import run, start, wait_until
from support.product import jfrtui

THROW = "jdk.JavaExceptionThrow"


def flight_recording(jdk, file, *program):
    run([jdk.java, f"-XX:StartFlightRecording=filename={file},settings=profile", *programs.program(*program)])
    return Path(file)


def test_a_whole_file_keeps_every_value(oracle):
    original = flight_recording(jdks.newest(), "r.jfr", "Deopts")
    jfrtui("repair", original, "-o", "out.jfr")
    before, after = oracle.events(original), oracle.events("out.jfr")
    for event in before + after:
        if event.type == "jdk.ActiveSetting":
            del event["id"]  # types are numbered anew
    assert [(event.type, event) for event in after] == [(event.type, event) for event in before]
    assert stat.S_IMODE(Path("out.jfr").stat().st_mode) == 0o600

    jfr = jdks.newest().tool("jfr")
    for command in ["metadata"], ["view", "active-settings"]:
        assert sorted(run([jfr, *command, "out.jfr"]).stdout.split("\n\n")) == sorted(
            run([jfr, *command, original]).stdout.split("\n\n"))


def test_files_joined_with_cat_keep_their_names_and_times(jdk, jmc):
    parts = [
        flight_recording(jdks.newest(), "first.jfr", "Deopts"),
        flight_recording(jdks.newest(), "second.jfr", "Recursion", "hold", 50, 300),
        product.record(jdk, programs.program("Doomed", 100), file="third.jfr").file,
    ]
    Path("joined.jfr").write_bytes(b"".join(part.read_bytes() for part in reversed(parts)))
    jfrtui("repair", "joined.jfr", "-o", "out.jfr")

    types = ("jdk.ExecutionSample", "jdk.Deoptimization", "jdk.ThreadSleep", THROW)
    with oracles.JdkReader(jdk) as reader:
        expected = [event for part in reversed(parts) for event in reader.events(part, *types)]
        repaired = reader.events("out.jfr", *types)
    assert len(repaired) == len(expected) > 100
    for before, after in zip(expected, repaired):
        assert abs(before.pop("startTime") - after.pop("startTime")) < 1000
        assert abs(before.pop("duration", 0) - after.pop("duration", 0)) < 1000
        assert before == after
    assert sum(jmc.counts("out.jfr").values()) == sum(sum(jmc.counts(part).values()) for part in parts)


def test_a_file_joined_to_itself_has_its_events_twice_in_jmc(jmc):
    run([product.tool("recorder_file_driver"), "r.jfr", 0, 100, 3])
    Path("twice.jfr").write_bytes(Path("r.jfr").read_bytes() * 2)
    jfrtui("repair", "twice.jfr", "-o", "out.jfr")
    assert jmc.counts("out.jfr")[THROW] == product.summary_counts(Path("twice.jfr"))[THROW]


def test_a_cut_file_gives_what_is_whole_and_status_3(oracle, jmc):
    run([product.tool("recorder_file_driver"), "r.jfr", 4 << 20, 5000, 3])
    Path("cut.jfr").write_bytes(Path("r.jfr").read_bytes()[:-20_000])
    with pytest.raises(oracles.Unreadable):
        oracle.counts("cut.jfr")
    assert "cut.jfr" in jfrtui("repair", "cut.jfr", "-o", "out.jfr", status=3).stderr
    repaired = oracle.events("out.jfr", THROW)
    assert 4000 < len(repaired) < 5000
    assert repaired[:4000] == oracle.events("r.jfr", THROW)[:4000]
    assert jmc.counts("out.jfr") == oracle.counts("out.jfr")


@pytest.mark.jdks(25)
def test_a_killed_jvms_repository_becomes_readable(jdk, oracle, jmc):
    flags = [f"-XX:StartFlightRecording=settings=none,+{THROW}#enabled=true,+{THROW}#throttle=off",
             "-XX:FlightRecorderOptions=repository=repository"]

    def refusals():
        printed = jfrtui("print", "--events", THROW, *Path("repository").glob("*"), status=None).stdout
        return printed.count("thrownClass = Service$Refusal")

    with start([jdk.java, *flags, *programs.program("Service")]) as jvm:
        jvm.expect("ready")
        jvm.send("25")
        wait_until(lambda: refusals() == 25, "the JVM's flush")
        jvm.kill()
    (folder,) = Path("repository").iterdir()
    with pytest.raises(oracles.Unreadable):
        oracle.counts(next(folder.glob("*.jfr")))
    assert jfrtui("repair", folder, "-o", "out.jfr", status=None).returncode in (0, 3)
    assert [e["thrownClass"] for e in oracle.events("out.jfr", THROW)].count("Service$Refusal") == 25
    assert jmc.counts("out.jfr") == oracle.counts("out.jfr")


def test_layouts_that_trip_a_reader_are_put_right(jdk, jmc):
    run(["sh", "-c", '"$0" hello > odd.jfr', product.tool("writer_oddities")])
    jfrtui("repair", "odd.jfr", "-o", "out.jfr")
    with oracles.JdkReader(jdk) as reader:
        timeless, reordered = reader.events("out.jfr")
    origin = 1_700_000_000 * 10**9
    assert reordered == {"startTime": origin + 500 * 10**6, "duration": 20 * 10**6, "count": 7}
    assert (timeless["startTime"], timeless["pooledNumber"]) == (origin, 42)
    assert timeless["pooledText"] == timeless["link"]["note"] == bytes(timeless["bytes"]).decode() == "hello"
    assert jmc.counts("out.jfr") == {"odd.Timeless": 1, "odd.Reordered": 1}


def test_an_output_is_required():
    assert "-o" in jfrtui("repair", "r.jfr", status=2).stderr
