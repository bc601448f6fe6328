"""`jfrtui diff` and its --fail-on."""

import json

import pytest
from support.product import jfrtui
from support.scripted import MS, S, Script, cells

NFE = "java.lang.NumberFormatException"


def run(listening=2 * S, exceptions=100, lost=2, depth=50, paused=20 * MS, hot=1, line=31, port=8080):
    script = Script().phase(50 * MS, "main").phase(listening, f"listening on {port}")
    script.throw(NFE, f"com.shop.Order.parse:{line}", exceptions)
    for compile_id in range(lost):
        script.trap(f"com.shop.Router.match:{line}", compile_id)
    script.add("jfrtui.MaxStackDepth", S, eventThread=f"pool-{port}", depth=depth, stackTrace="com.shop.A.run:1")
    script.safepoint(S, 0, paused, "G1CollectForAllocation")
    return script.sample(0, hot * S, "com.shop.A.hot:1").sample(5 * S, S, "com.shop.A.steady:1")


def diff(before, after, *flags, status=0):
    return jfrtui("diff", before.write("before.jfr"), after.write("after.jfr"), *flags, status=status)


def changes(before, after):
    return cells(json.loads(diff(before, after, "--format", "json").stdout)["rows"], "topic", "name", "before", "after")


def test_changes_come_largest_first():
    after = run(listening=2200 * MS, exceptions=1000, lost=4, depth=200, paused=21 * MS, hot=3)
    assert changes(run(), after) == [
        ("exceptions", f"{NFE} from com.shop.Order.parse", 100, 1000),
        ("depth", "pool-#", 50, 200),
        ("methods", "com.shop.A.hot", 0.5, 0.75),
        ("methods", "com.shop.A.steady", 0.5, 0.25),
        ("startup", "listening", 2 * S, 2200 * MS),
        ("deopts", "com.shop.Router.match", 2, 4),
        ("pauses", "G1CollectForAllocation", 20 * MS, 21 * MS),
    ]


def test_moved_lines_other_ports_and_thread_numbers_are_no_change():
    assert changes(run(), run(line=40, port=39001)) == []
    assert "Nothing changed." in diff(run(), run()).stdout


@pytest.mark.parametrize("before, after", [
    ("com.shop.A$$Lambda$12/1831932724.run", "com.shop.A$$Lambda$15/99.run"),
    ("com.shop.A$$Lambda$12.1831932724.run", "com.shop.A$$Lambda$15.99.run"),
    ("com.shop.A$$Lambda$1+0x00007f91d1000a08.run", "com.shop.A$$Lambda/0x0000000800c01200.run"),
    ("com.shop.A$$Lambda$1+0x00007f91d1000a08.77.run", "com.shop.A$$Lambda.0x0000000800c01200.run"),
    ("com.shop.A.lambda$main$0", "com.shop.A.lambda$main$3"),
    ("java.lang.invoke.LambdaForm$MH+0x0000000800c0a400.invoke", "java.lang.invoke.LambdaForm$MH/1234.invoke"),
    ("jdk.proxy2.$Proxy12.find", "jdk.proxy3.$Proxy40.find"),
    ("jdk.internal.reflect.GeneratedMethodAccessor3.invoke", "jdk.internal.reflect.GeneratedMethodAccessor9.invoke"),
    ("com.shop.A$$EnhancerBySpringCGLIB$$1a2b3c.find", "com.shop.A$$EnhancerBySpringCGLIB$$9f8e.find"),
])
def test_generated_names_match_across_runs(before, after):
    rows = changes(Script().throw(NFE, f"{before}:1", 1), Script().throw(NFE, f"{after}:1", 5))
    assert [row[2:] for row in rows] == [(1, 5)]


@pytest.mark.parametrize("before, after", [("com.shop.Base64.run", "com.shop.Base32.run"), ("com.shop.A$1.run", "com.shop.A$2.run")])
def test_written_names_stay_apart(before, after):
    assert len(changes(Script().throw(NFE, f"{before}:1"), Script().throw(NFE, f"{after}:1"))) == 2


@pytest.mark.parametrize("gate, allowed, too_much", [
    ("startup=10%", {"listening": 2150 * MS}, {"listening": 2250 * MS}),
    ("startup=200ms", {"listening": 2200 * MS}, {"listening": 2201 * MS}),
    ("exceptions", {"exceptions": 99}, {"exceptions": 101}),
    ("exceptions=5", {"exceptions": 105}, {"exceptions": 106}),
    ("deopts=50%", {"lost": 3}, {"lost": 4}),
    ("depth=100", {"depth": 150}, {"depth": 151}),
    ("pauses=10ms,depth", {"paused": 30 * MS}, {"paused": 31 * MS}),
    ("methods=20%", {"hot": 2}, {"hot": 3}),
])
def test_fail_on(gate, allowed, too_much):
    assert diff(run(), run(**allowed), "--fail-on", gate).stderr == ""
    failed = diff(run(), run(**too_much), "--fail-on", gate, status=1)
    assert gate.split("=")[0] in failed.stderr
    assert "Totals" in failed.stdout


def test_fail_on_a_new_site():
    diff(run(), run(exceptions=500), "--fail-on", "exceptions=new")
    after = run(exceptions=1).throw(NFE, "com.shop.Price.read:3")
    assert "Price.read" in diff(run(), after, "--fail-on", "exceptions=new", status=1).stderr


def test_a_topic_that_was_not_recorded_is_not_an_improvement_and_passes_no_gate():
    assert changes(run(), Script(ours=False)) == []
    assert "cannot be checked" in diff(run(), Script(ours=False), "--fail-on", "exceptions", status=1).stderr


@pytest.mark.parametrize("gate", ["exeptions", "exceptions=1s", "startup=5", "methods=3", "depth=", "depth=-1", ""])
def test_a_wrong_gate_is_wrong_usage(gate):
    assert "--fail-on" in diff(run(), run(), "--fail-on", gate, status=2).stderr


@pytest.mark.parametrize("form, expected", [("text", "+900"), ("markdown", "| +900 |"), ("csv", "exceptions,900,100,1000,")])
def test_formats(form, expected):
    assert expected in diff(run(), run(exceptions=1000), "--format", form).stdout
