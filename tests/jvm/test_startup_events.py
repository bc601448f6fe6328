"""Phases, class loads, compilations, CPU load and what the recording says of its JVM."""

import os
import re
import resource
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from support import jdks, process, product, programs

MILLISECOND = 1_000_000


def phases_jar(name="phases.jar"):
    with zipfile.ZipFile(name, "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Phases\nPremain-Class: Phases\n")
        jar.write(programs.classes("Phases") / "Phases.class", "Phases.class")
    return name


@pytest.mark.parametrize("first", ["ours", "theirs"])
def test_each_phase_lies_just_before_the_programs_own_note_of_it(jdk, oracle, first):
    agents = [product.agent("phases.jfr"), f"-javaagent:{phases_jar()}"]
    agents.sort(reverse=first == "theirs")
    run = process.run([jdk.java, "-Xcheck:jni", *agents, "-jar", "phases.jar"])

    notes = [(int(ms), what) for ms, what in re.findall(r"^time (\d+) (.*)", run.stdout, re.MULTILINE)]
    assert len(notes) == len(run.stdout.splitlines()) == 4
    phases = oracle.in_time("phases.jfr", "jfrtui.Phase")
    assert [phase["name"] for phase in phases] == [
        "agent loaded", "VM ready", *(what for _, what in notes), "exit"
    ]
    previous_ms = 0
    for phase, (ms, _) in zip(phases[2:], notes):
        assert previous_ms + 25 < phase["startTime"] / MILLISECOND < ms + 5
        previous_ms = ms


def without_suffix(name):
    """The log and the JVM's own name differ in how they number a hidden class."""
    return re.split(r"[/+]|\.(?=\d)", name)[0]


def test_class_loads_match_the_verbose_log(jdk, oracle):
    log = "-verbose:class" if jdk.version == 8 else "-Xlog:class+load:stdout:none"
    # The JVM logs the classes that the exception probe redefines a second time.
    run = product.record(jdk, programs.clojure(), "exceptions=off", [log])

    logged = re.findall(r"^\[Loaded ([^] ]+)|^(\S+) source:", run.stdout, re.MULTILINE)
    loads = oracle.events(run.file, "jdk.ClassLoad")
    assert len(loads) > 1500
    ours = Counter(without_suffix(load["loadedClass"]) for load in loads)
    theirs = Counter(without_suffix("".join(name)) for name in logged)
    assert ours - theirs == Counter()
    assert theirs - ours == Counter()
    loaders = {load["loadedClass"]: load["definingClassLoader"] for load in loads}
    assert loaders["java.lang.String"]["name"] == "bootstrap"
    assert loaders["clojure.main"]["type"].endswith("AppClassLoader")


@pytest.mark.jdks(17)
def test_each_of_many_generated_classes_is_recorded_once(jdk, oracle):
    run = product.record(jdk, programs.program("GeneratedClasses", 30000), "exceptions=off")

    names = [load["loadedClass"] for load in oracle.events(run.file, "jdk.ClassLoad")]
    generated = [name for name in names if name.startswith("GeneratedClasses$Number")]
    assert len(generated) == len(set(generated)) == 30000


@pytest.mark.jdks(since=11)
@pytest.mark.parametrize("flags", [[], ["-XX:-UsePerfData"]])
def test_a_loader_is_not_taken_for_one_that_was_unloaded(jdk, oracle, flags):
    run = product.record(jdk, programs.program("PassingLoaders", 50), flags=flags)

    loads = [e for e in oracle.events(run.file, "jdk.ClassLoad") if e["loadedClass"] == "PassingLoaders$Guest"]
    assert sorted(int(load["definingClassLoader"]["name"]) for load in loads) == list(range(50))


def test_compilations_match_the_log(jdk, oracle):
    flags = ["-Xbatch", "-XX:+UnlockDiagnosticVMOptions", "-XX:+LogCompilation", "-XX:LogFile=log",
             "-XX:MaxNodeLimit=1000", "-XX:NodeLimitFudgeFactor=100"]  # so that some fail
    run = product.record(jdk, programs.program("GeneratedClasses", 2000), flags=flags)

    ours = oracle.events(run.file, "jdk.Compilation")
    first = min(e["compileId"] for e in ours)  # those before it came before the agent started
    log = Path("log").read_text(errors="replace").replace("&lt;", "<").replace("&gt;", ">")
    logged = {}
    for text, success in re.findall(r"<task (.*?)\n.*?<task_done success='(\d)'", log, re.DOTALL):
        task = dict(re.findall(r"(\w+)='(.*?)'", text))
        name, level = task["method"].split()[1], int(task.get("level", 4))
        if int(task["compile_id"]) >= first:
            logged[int(task["compile_id"])] = (name, level, "osr_bci" in task, success == "1")
    assert logged == {
        e["compileId"]: (e["method"].split(".")[-1], e["compileLevel"], e["isOsr"], e["succeded"])
        for e in ours
    }
    assert {(e["compiler"], e["isOsr"]) for e in ours} >= {("c1", False), ("c1", True), ("c2", False)}
    assert {e["succeded"] for e in ours} == {True, False}
    assert all((e["codeSize"] > 0) == e["succeded"] for e in ours)
    assert all(e["eventThread"]["osName"].endswith("CompilerThread") for e in ours)


@pytest.mark.jdks(since=17)
def test_compilations_take_as_long_as_flight_recorder_says(jdk, oracle):
    flags = ["-XX:StartFlightRecording=filename=theirs.jfr,settings=none,+jdk.Compilation#enabled=true"]
    run = product.record(jdk, programs.program("Deopts"), flags=flags)

    ours, theirs = (
        {e["compileId"]: e["duration"] for e in oracle.events(file, "jdk.Compilation")}
        for file in (run.file, "theirs.jfr")
    )
    ratios = sorted(ours[id] / theirs[id] for id in theirs if id in ours)
    assert len(ratios) > 20
    assert ratios[len(ratios) // 2] == pytest.approx(1, abs=0.3)


@pytest.mark.jdks(8, 25)
def test_cpu_load_adds_up_to_the_time_that_the_process_used(jdk, oracle):
    arguments = programs.clojure()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = product.record(jdk, arguments, flags=["-Xmn4m"])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)

    processors = oracle.events(run.file, "jdk.CPUInformation")[0]["hwThreads"]
    previous = min(phase["startTime"] for phase in oracle.events(run.file, "jfrtui.Phase"))
    seconds = Counter()
    for load in oracle.in_time(run.file, "jdk.CPULoad"):
        for share in ("jvmUser", "jvmSystem", "jit", "gc"):
            seconds[share] += load[share] * processors * (load["startTime"] - previous) / 1e9
        previous = load["startTime"]
    total = seconds["jvmUser"] + seconds["jvmSystem"]
    assert total == pytest.approx(sum(after[:2]) - sum(before[:2]), rel=0.15)
    assert seconds["jit"] > 0 and seconds["gc"] > 0 and seconds["jit"] + seconds["gc"] < total


def test_the_program_is_named_without_its_path_or_arguments(jdk, oracle):
    Path("hush folder").mkdir()
    jar = phases_jar("hush folder/my shop.jar")
    environment = {**os.environ, "TOKEN": "hush"}
    for arguments, name in [(["-jar", jar], "my shop.jar"), (["-cp", jar, "Phases"], "Phases")]:
        run = product.record(jdk, [*arguments, "a/hush"], flags=["-Dkey=hush"], file="hush.jfr", env=environment)

        [jvm] = oracle.events(run.file, "jdk.JVMInformation")
        assert jvm["javaArguments"] == name
        assert re.search(rf"JRE \((1\.)?{jdk.version}\b", jvm["jvmVersion"])
        assert b"hush" not in run.file.read_bytes()


@pytest.mark.jdks(since=21)
def test_the_jdks_views_work(jdk):
    product.record(jdk, programs.program("Deopts"), flags=["-Xbatch"], file="traps.jfr")
    product.record(jdk, programs.program("VmOperations"))
    views = {
        "deoptimizations-by-reason": "unstable_if", "deoptimizations-by-site": "Deopts.inner",
        "safepoints": " ms", "vm-operations": "ThreadDump", "gc": " ms", "gc-pauses": "Median",
        "gc-pause-phases": "GC Pause", "longest-compilations": "java.", "cpu-load": "%",
        "jvm-information": "VmOperations", "system-information": "Linux", "active-recordings": "jfrtui",
    }
    for view, expected in views.items():
        file = "traps.jfr" if view.startswith("deopt") else "recording.jfr"
        shown = process.run([jdk.tool("jfr"), "-J-XX:TieredStopAtLevel=1", "view", "--width", 200, view, file])
        assert expected in shown.stdout and "Can't find" not in shown.stdout, view


def test_no_rule_of_jmc_fails_and_those_for_our_events_apply(jmc):
    run = product.record(jdks.newest(), programs.program("VmOperations"), flags=["-Xmx32m"])

    findings = jmc.rules(run.file)
    assert findings["SystemGc"].severity != "NA"
    assert all(findings[rule].severity != "NA" for rule in ("VMOperations", "GcPauseRatio"))


def test_without_internals_what_needs_them_is_reported_as_off(oracle):
    run = product.record(jdks.newest(), programs.program("VmOperations"), "internals=off")

    notices = {notice["probe"] for notice in oracle.events(run.file, "jfrtui.Notice")}
    assert {"deoptimizations", "safepoints", "start-up"} <= notices
    counts = oracle.counts(run.file)
    assert counts["jdk.GCPhasePause"] >= 3 and counts["jfrtui.Phase"] == 4
    assert "VmOperations" in {load["loadedClass"] for load in oracle.events(run.file, "jdk.ClassLoad")}
    assert not {"jdk.SafepointBegin", "jdk.Deoptimization", "jdk.Compilation"} & set(counts)
