"""Every view but exceptions, on recordings whose answers are known."""

import pytest
from support.product import jfrtui, summary_counts
from support.scripted import MS, S, Script, cells, view

MAIN = "com.shop.App.main:9"
VIEWS = "overview timeline exceptions deopts depth pauses flame events startup methods threads classes compilations gc".split()


def test_deopts_rank_by_compilations_lost_not_by_traps():
    script = Script().trap("com.shop.A.run:1", 1, count=16)  # 16 threads in one compilation
    script.trap("com.shop.B.run:2", 2).trap("com.shop.B.run:2", 3)
    script.trap("com.shop.C.run:3", 4, action="none", count=99)
    script.trap("com.shop.D.run:4", 5, "class_check", "maybe_recompile", count=4)
    script.trap("com.shop.E.run:5", 6, "class_check", "maybe_recompile", count=2)
    report = view("deopts", script)
    assert cells(report["rows"], "method", "lost", "count") == [
        ("com.shop.B.run:2", 2, 2), ("com.shop.A.run:1", 1, 16), ("com.shop.D.run:4", 1, 4),
        ("com.shop.C.run:3", 0, 99), ("com.shop.E.run:5", 0, 2)]
    assert "never been taken" in report["rows"][0]["explanation"]
    assert cells(view("deopts", script, "--by", "reason")["rows"], "reason", "lost", "count") == [
        ("unstable_if", 3, 117), ("class_check", 1, 6)]


def test_depth_is_exact_only_where_the_recorder_says_so():
    stack = "com.shop.Tree.walk:3 " + "com.shop.Tree.walk:7 " * 49_998 + MAIN
    script = Script().add("jfrtui.MaxStackDepth", S, stackTrace=MAIN, depth=1, exact=True)
    script.add("jfrtui.MaxStackDepth", 2 * S, stackTrace=stack, depth=50_000, exact=True)
    script.sample(S, MS, f"com.shop.Job.run:1 {MAIN}", thread="worker")
    report = view("depth", script)
    assert cells(report["rows"], "thread", "depth", "depth_at_least", "through") == [
        ("main", 50_000, None, "Tree.walk x 49,999"), ("worker", 2, True, "Job.run:1")]
    assert cells(report["stack"], "frame", "repeats") == [("com.shop.Tree.walk:7", 49_999), (MAIN, None)]
    assert report["headline"] == '"main" reached exactly 50,000 frames'
    assert view("depth", script, "--from", "1.5s")["rows"][0]["depth_at_least"]
    assert len(view("flame", script, "--events", "MaxStackDepth")["rows"]) == 50_000


def test_a_stall_written_while_it_grows_is_one_pause_with_its_remedies():
    script = Script().safepoint(S, 900 * MS, 5 * MS).safepoint(3 * S, MS, 12 * MS, "G1CollectForAllocation")
    for thread, duration in ("culprit", 100 * MS), ("slow", 100 * MS), ("culprit", 900 * MS):
        script.add("jfrtui.SafepointStall", S, duration=duration, eventThread=thread, countedLoop=thread == "culprit",
                   stackTrace=f"com.shop.Index.checksum:88 {MAIN}", operation="ThreadDump")
    script.add("jdk.GCPhasePause", 3 * S + 2 * MS, duration=10 * MS, name="GC Pause")
    script.add("jdk.ExecuteVMOperation", 5 * S, duration=S, operation="HandshakeAllThreads", safepoint=False)
    report = view("pauses", script)
    assert cells(report["rows"], "wait_ns", "work_ns", "operation", "late_thread", "late_in") == [
        (900 * MS, 5 * MS, "ThreadDump", "culprit", "com.shop.Index.checksum:88"),
        (MS, 12 * MS, "G1CollectForAllocation", None, None)]
    assert "2 threads were late" in report["rows"][0]["explanation"]
    assert "-XX:+UseCountedLoopSafepoints" in report["notes"][0] and "split the loop" in report["notes"][0]
    assert len(view("pauses", script, "--grep", "checksum")["rows"]) == 1


def test_a_stall_that_never_ended_is_a_lower_bound():
    script = Script().add("jfrtui.SafepointStall", S, duration=4 * S, eventThread="culprit", stackTrace=MAIN)
    assert cells(view("pauses", script)["rows"], "wait_ns", "wait_ns_at_least") == [(4 * S, True)]


def test_a_concurrent_collection_is_no_pause():
    script = Script(ours=False).add("jdk.GarbageCollection", S, duration=2 * S, sumOfPauses=MS, name="Z", cause="Timer")
    script.add("jdk.GarbageCollection", 5 * S, duration=30 * MS, sumOfPauses=30 * MS, name="DefNew", cause="Full")
    assert cells(view("pauses", script)["rows"], "duration_ns") == [(30 * MS,)]
    assert cells(view("gc", script)["rows"], "paused_ns", "collector", "cause") == [
        (30 * MS, "DefNew", "Full"), (MS, "Z", "Timer")]


def starting():
    initializer = f"com.shop.Settings.<clinit>:5 {MAIN}"
    script = Script().phase(10 * MS, "agent loaded").phase(S, "listening on 8080")
    script.sample(50 * MS, 300 * MS, f"java.lang.ClassLoader.loadClass:1 org.acme.Scanner.scan:140 {MAIN}")
    script.sample(350 * MS, 100 * MS, f"java.lang.Thread.sleep {initializer}", "SLEEPING")
    script.sample(450 * MS, 150 * MS, f"com.shop.Tables.<clinit>:2 {initializer}")
    script.sample(600 * MS, 200 * MS, f"java.util.HashMap.put:1 org.acme.orm.map.Index.add:3 {MAIN}")
    script.sample(800 * MS, 9 * S, f"sun.nio.ch.Net.accept com.shop.Server.serve:7 {MAIN}", "IN_NATIVE")
    script.sample(0, 10 * S, "java.lang.Object.wait", "IN_OBJECT_WAIT", thread="idle")
    for name in "org.acme.orm.A", "org.acme.orm.map.B", "com.shop.App":
        script.add("jdk.ClassLoad", 100 * MS, loadedClass=name)
    return script.add("jdk.ClassLoad", 5 * S, loadedClass="com.shop.Late")


def test_startup_accounts_for_all_of_mains_time_until_it_listens():
    report = view("startup", starting())
    assert cells(report["rows"], "activity", "time_ns") == [
        ("loading classes", 300 * MS), ("static initializers", 250 * MS), ("code in org.acme.orm", 200 * MS),
        ("I/O", 200 * MS), ("starting the JVM", 50 * MS)]
    assert report["rows"][0]["mostly_in"] == "org.acme.Scanner.scan:140"
    assert cells(report["initializers"], "class", "time_ns", "own_ns") == [
        ("com.shop.Settings", 250 * MS, 100 * MS), ("com.shop.Tables", 150 * MS, 150 * MS)]
    assert cells(report["classes"], "package", "count") == [("org.acme.orm", 2), ("com.shop", 1)]


def test_startup_takes_any_range_and_cuts_long_samples_to_it():
    report = view("startup", starting(), "--from", "700ms", "--to", "2s")
    assert cells(report["rows"], "activity", "time_ns") == [("I/O", 1200 * MS), ("code in org.acme.orm", 100 * MS)]


def test_hot_methods_and_the_default_flame_leave_waiting_out():
    assert cells(view("methods", starting())["rows"], "method", "time_ns") == [
        ("java.lang.ClassLoader.loadClass", 300 * MS), ("java.util.HashMap.put", 200 * MS),
        ("com.shop.Tables.<clinit>", 150 * MS)]
    assert cells(view("flame", starting())["rows"], "depth", "method", "total")[:3] == [
        (1, "com.shop.App.main", 650 * MS), (2, "org.acme.Scanner.scan", 300 * MS),
        (3, "java.lang.ClassLoader.loadClass", 300 * MS)]
    assert view("flame", starting(), "--by", "callers", "--events", "StackDepth")["rows"][0]["method"] == "java.lang.Object.wait"


def test_threads_split_their_time_by_state():
    assert cells(view("threads", starting())["rows"], "thread", "running_ns", "io_ns", "waiting_ns") == [
        ("main", 650 * MS, 9 * S, 100 * MS), ("idle", None, None, 10 * S)]


def test_the_timeline_puts_each_thing_in_its_step():
    script = starting().safepoint(2 * S, 0, 250 * MS).add("jdk.CPULoad", S, jvmUser=0.5, jvmSystem=0.25)
    rows = view("timeline", script)["rows"]
    assert [row["time_ns"] for row in rows] == list(range(0, 10 * S, 500 * MS))
    assert {row["time_ns"]: row["classes"] for row in rows if row["classes"]} == {0: 3, 5 * S: 1}
    assert {row["time_ns"]: row["paused"] for row in rows if row["paused"]} == {2 * S: 0.5}
    assert [row["cpu"] for row in rows[:3]] == [0.75, 0.75, 0]
    assert rows[2]["phase"] == "listening on 8080"
    assert view("timeline", script, "--from", "600ms", "--to", "1s")["notes"][0].startswith(
        "main spent 400 ms:  50% Index.add   50% I/O")


def test_allocations_weigh_their_bytes():
    script = Script(ours=False)
    for stack, weight in ("com.shop.A.small:1", 10), ("com.shop.A.small:1", 10), ("com.shop.B.large:1", 900):
        script.add("jdk.ObjectAllocationSample", S, stackTrace=stack, weight=weight)
    assert cells(view("flame", script)["rows"], "method", "total") == [("com.shop.B.large", 900), ("com.shop.A.small", 20)]


def test_compilations_say_when_a_threshold_hid_some():
    script = Script(ours=False).setting("jdk.Compilation", enabled="true", threshold="100 ms")
    for level, succeeded in (3, True), (4, False):
        script.add("jdk.Compilation", S, duration=S, method="com.shop.A.run", compileLevel=level, succeded=succeeded, codeSize=64)
    report = view("compilations", script)
    assert cells(report["rows"], "duration_ns", "count", "count_at_least", "level") == [(2 * S, 2, True, 3)]
    assert "1 failed" in report["headline"] and "100 ms or more" in report["notes"][0]


def test_a_types_events_come_in_time_order_with_every_digit():
    script = Script().add("shop.Order", 2 * S, duration=MS, id=2**62 + 1, customer="Ann", size=1536)
    script.add("shop.Order", S, id=-1).next_chunk(3 * S).add("shop.Order", 4 * S, id=3)
    assert cells(view("Order", script)["rows"], "startTime", "id", "customer", "size") == [
        (S, -1, None, 0), (2 * S, 2**62 + 1, "Ann", 1536), (4 * S, 3, None, 0)]
    assert cells(view("shop.Order", script, "--limit", 2)["rows"], "id") == [(-1,), (2**62 + 1,)]


def test_a_damaged_file_gives_its_whole_part_as_a_lower_bound():
    file = Script().throw("a.E", MAIN, 3).next_chunk(2 * S).throw("a.E", MAIN, 500, at=3 * S).write()
    file.write_bytes(file.read_bytes()[:-3000])
    assert jfrtui("view", "exceptions", file, status=3).stdout.startswith("at least ")


@pytest.mark.parametrize("name", VIEWS)
def test_every_view_answers_on_every_producers_recording(name, recordings):
    files = [path.with_suffix("") for path in sorted(recordings.glob("*.counts"))]
    assert files
    for file in files:
        report = view(name, file)
        assert report["rows"] or report["notes"] or name == "overview", file
        if name == "events":
            assert dict(cells(report["rows"], "type", "count")).keys() == {
                type_name.replace("com.oracle.jdk.", "jdk.") for type_name in summary_counts(file)}
