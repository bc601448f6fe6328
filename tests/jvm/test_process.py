"""The agent as a guest: however the JVM starts and ends, and whoever else is in it."""

import random
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import jdks, process, product, programs

THROWS = "jdk.JavaExceptionThrow", "jfrtui.ExceptionCount"


def created(oracle, file, name):
    return sum(e.get("count", 1) for e in oracle.events(file, *THROWS) if e["thrownClass"] == name)


def printed_count(output):
    return int(re.search(r"count=(\d+)", output)[1])


def probes_off(oracle, file):
    return {notice["probe"] for notice in oracle.events(file, "jfrtui.Notice")}


def record_service(jdk, oracle, flags=(), program=None):
    """Checks the one thing that must hold everywhere: the program runs, and is counted."""
    recorded = product.record(jdk, program or programs.program("Service"), flags=flags, input="500\n")
    assert "ready\ndone\n" in recorded.stdout
    assert created(oracle, recorded.file, "Service$Refusal") == 500
    return recorded


def test_200_short_lives_leave_200_whole_files(oracle, jmc):
    found = list(jdks.found().values())

    def live(millis):
        program = programs.program("Ending", "return", millis)
        return product.record(found[millis % len(found)], program, flags=["-Dpause=10"], file=f"{millis}.jfr")

    with ThreadPoolExecutor(4) as pool:
        for recorded in pool.map(live, range(200)):
            assert created(oracle, recorded.file, "Ending$Counted") == printed_count(recorded.stdout)
            assert jmc.counts(recorded.file) == oracle.counts(recorded.file)


@pytest.mark.parametrize("way, status", [("exit", 3), ("halt", 3), ("wait", 128 + signal.SIGTERM)])
def test_an_end_during_rotation_keeps_the_status_and_loses_nothing(jdk, oracle, jmc, way, status):
    millis = random.Random(f"{jdk.version}{way}").randrange(200, 600)
    agent = product.agent("x.jfr", "maxsize=4MB")
    with process.start([jdk.java, agent, *programs.program("Ending", way, millis)]) as jvm:
        jvm.expect("count=")
        if way == "wait":
            jvm.terminate()
        assert jvm.finish() == status
        assert created(oracle, "x.jfr", "Ending$Counted") == printed_count(jvm.output)
    assert jmc.counts("x.jfr") == oracle.counts("x.jfr")


def test_sigterm_during_start_up_leaves_a_valid_file(jdk, oracle, jmc):
    program = programs.program("Ending", "wait", 0)
    for millis in range(0, 100, 10):
        file = Path(f"{millis}.jfr")
        with process.start([jdk.java, product.agent(file), *program]) as jvm:
            process.wait_until(file.exists)
            time.sleep(millis / 1000)
            # HotSpot forgets a signal that comes just before it starts its dispatcher, so repeat it.
            process.wait_until(lambda: jvm.terminate() or jvm.poll() is not None, "the JVM to end")
            # A JVM dies of the signal until it has a handler, and reports an error until Java has one.
            assert jvm.finish() in (-signal.SIGTERM, 1, 128 + signal.SIGTERM), jvm.output
        assert jmc.counts(file) == oracle.counts(file)


def test_child_processes_start_and_inherit_no_recording(jdk):
    recorded = product.record(jdk, programs.program("Children", 200), "interval=100us", ["-Xms4g"])
    assert recorded.stdout.count("total ") == 200
    assert "recording.jfr" not in recorded.stdout


@pytest.mark.parametrize("first", ["ours", "theirs"])
def test_beside_async_profiler(jdk, oracle, first):
    theirs = f"-agentpath:{programs.async_profiler()}=start,event=cpu,interval=1ms,file=theirs.jfr"
    agents = [product.agent("ours.jfr", "interval=1ms"), theirs][:: 1 if first == "ours" else -1]
    process.run([jdk.java, *agents, *programs.program("Recursion", "hold", 300, 1000)])
    assert oracle.counts("theirs.jfr")["jdk.ExecutionSample"]
    assert max(event["depth"] for event in oracle.events("ours.jfr", "jfrtui.StackDepth")) == 300


def test_beside_flight_recorder(jdk, oracle):
    record_service(jdk, oracle, ["-XX:StartFlightRecording=filename=theirs.jfr,settings=profile"])
    assert oracle.counts("theirs.jfr")["jdk.JVMInformation"]


def test_loaded_twice_it_records_once(jdk, oracle):
    recorded = record_service(jdk, oracle, [product.agent("second.jfr")])
    assert recorded.stderr.count("\n") == 1 and "already recording" in recorded.stderr


@pytest.fixture
def service_jar(jdk):
    process.run([jdk.tool("jar"), "cf", "service.jar", "-C", programs.classes("Service"), "."])
    return ["-cp", "service.jar", "Service"]


def shared_classes(output):
    return set(re.findall(r"(\S+) (?:source:|from) shared objects file", output))


def test_class_data_sharing_stays_on(jdk, oracle, service_jar):
    archive = ["-XX:+UnlockDiagnosticVMOptions", "-XX:SharedArchiveFile=app.jsa"]
    if jdk.version > 8:
        process.run([jdk.java, "-XX:DumpLoadedClassList=classes", *service_jar], input="1\n")
        archive.append("-XX:SharedClassListFile=classes")
    process.run([jdk.java, "-Xshare:dump", *archive, *service_jar[:2]])
    flags = ["-Xshare:on", "-verbose:class", *archive]
    bare = shared_classes(process.run([jdk.java, *flags, *service_jar], input="1\n").stdout)
    recorded = product.record(jdk, service_jar, flags=flags, input="9\n")
    assert "java.lang.String" in bare and ("Service" in bare or jdk.version == 8)
    assert bare - shared_classes(recorded.stdout) <= {"java.lang.Throwable"}
    assert created(oracle, recorded.file, "Service$Refusal") == 9


@pytest.mark.jdks(25)
def test_the_aot_cache_stays_in_use(jdk, oracle, service_jar):
    process.run([jdk.java, "-XX:AOTCacheOutput=app.aot", *service_jar], input="1\n")
    flags = ["-XX:AOTMode=on", "-XX:AOTCache=app.aot", "-verbose:class"]
    recorded = product.record(jdk, service_jar, flags=flags, input="9\n")
    assert "Service" in shared_classes(recorded.stdout)
    assert created(oracle, recorded.file, "Service$Refusal") == 9


def test_a_stripped_libjvm(jdk, oracle):
    assert record_service(jdk.stripped(), oracle).stdout == "ready\ndone\n"


@pytest.mark.jdks(since=11)
def test_a_jlink_image(jdk, oracle):
    if not (jdk.home / "jmods").exists():
        pytest.skip("this JDK has no modules to link")
    process.run([jdk.tool("jlink"), "--add-modules", "java.base", "--output", "image"])
    recorded = record_service(jdks.Jdk(jdk.version, Path("image").absolute()), oracle)
    assert (recorded.stdout, recorded.stderr) == ("ready\ndone\n", "")
    (notice,) = oracle.events(recorded.file, "jfrtui.Notice")
    assert "OutOfMemoryError" in notice["text"] and "jdk.management" in notice["text"]


def test_checked_jni_has_no_complaint(jdk, oracle):
    assert record_service(jdk, oracle, ["-Xcheck:jni"]).stdout == "ready\ndone\n"


def test_under_a_debugger(jdk, oracle):
    jdwp = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0"
    with process.start([jdk.java, jdwp, product.agent("x.jfr"), *programs.program("Service")]) as jvm:
        jvm.expect("\n")
        port = re.search(r"address: (\d+)", jvm.output)[1]
        with process.start([jdk.tool("jdb"), "-attach", f"127.0.0.1:{port}"]) as jdb:
            jdb.expect("main[1]")
            jdb.send("stop in Service$Refusal.<init>")
            jdb.send("cont")
            jvm.send("20")
            # If resumed before its next prompt, jdb loses its event thread and holds the JVM for ever.
            process.wait_until(lambda: re.search(r"(?s)Breakpoint hit.*main\[1\]", jdb.output), "jdb's prompt")
            jdb.send("clear Service$Refusal.<init>")
            jdb.send("cont")
            jvm.expect("done")
            assert jvm.finish() == 0
    assert created(oracle, "x.jfr", "Service$Refusal") == 20


@pytest.mark.jdks(17)
def test_100000_generated_classes_keep_their_names(jdk, oracle):
    file = product.record(jdk, programs.program("GeneratedClasses", 100_000)).file
    sites = {e["stackTrace"][0].method for e in oracle.events(file, *THROWS)
             if e["thrownClass"] == "java.lang.IllegalStateException"}
    assert sites == {f"GeneratedClasses$Number{n:07}.run" for n in range(1, 100_001)}
