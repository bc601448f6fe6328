"""Each finding is raised by what it describes, and not by the normal case beside it."""

import pytest
from support.scripted import MS, S, Script, cells, view

PARSE = "java.lang.Integer.parseInt:652 com.shop.Order.parse:31 com.shop.App.main:9"
LOADER = "java.net.URLClassLoader.findClass:445 java.lang.ClassLoader.loadClass:592 com.shop.App.main:9"
CONNECT = "sun.nio.ch.Net.poll com.shop.Vault.connect:12 com.shop.App.main:9"


def stall(wait):
    script = Script().safepoint(2 * S, wait, MS)
    return script.add("jfrtui.SafepointStall", 2 * S, duration=wait, eventThread="indexer",
                      stackTrace="com.shop.Index.checksum:88", operation="ThreadDump")


def pauses(count, work):
    script = Script()
    for i in range(count):
        script.safepoint(i * 100 * MS, 1000, work, "GenCollectForAllocation")
    return script


def losses(site, count):
    script = Script()
    for compile_id in range(count):
        script.trap(site, compile_id, "class_check", "make_not_entrant")
    return script


def deep(rounds):
    stack = "com.shop.Parser.term:20 com.shop.Parser.expr:10 " * rounds + "com.shop.App.main:9"
    return Script().add("jfrtui.MaxStackDepth", S, stackTrace=stack, depth=2 * rounds + 1)


def usage(kilobytes):
    return deep(1).add("jfrtui.StackUsage", S, used=kilobytes << 10, size=1 << 20)


def initializer(weight):
    stack = "java.lang.Thread.sleep com.shop.Settings.<clinit>:5 com.shop.App.main:9"
    return Script(length=2 * S).sample(100 * MS, weight, stack, "SLEEPING")


def connecting(at):
    return Script().phase(2 * S, "listening on 8080").sample(at, 900 * MS, CONNECT, "IN_NATIVE")


def redefined(cause):
    script = Script()
    for i in range(1000):
        script.add("jfrtui.FrameDeoptimization", S + i, method="com.shop.Router.match", cause=cause)
    return script


# The rule, a recording that raises it, its text, and recordings that must not.
CASES = [
    ("safepoint-stall", stall(1180 * MS),
     'All threads waited 1.18 s for "indexer" to reach a safepoint in Index.checksum:88', [stall(12 * MS)]),
    ("long-pause", pauses(1, 450 * MS),
     "All threads stood still for 450 ms in GenCollectForAllocation", [pauses(1, 40 * MS)]),
    ("frequent-pauses", pauses(100, 20 * MS),
     "100 pauses for GenCollectForAllocation took 20% of the time", [pauses(100, 2 * MS)]),
    ("many-exceptions", Script().throw("java.lang.NumberFormatException", PARSE, 200),
     "200 NumberFormatException from Order.parse:31",
     [Script().throw("java.lang.NumberFormatException", PARSE, 20),
      Script().throw("java.lang.ClassNotFoundException", LOADER, 4000)]),
    ("fatal-error", Script().throw("java.lang.StackOverflowError", PARSE),
     "1 StackOverflowError from Order.parse:31", [Script().throw("java.lang.AssertionError", PARSE)]),
    ("repeated-deopts", losses("com.shop.Router.match:40", 12),
     "Router.match lost its compiled code 12 times (class_check)",
     [losses("com.shop.Router.match:40", 3), losses("java.util.HashMap.put:610", 12),
      Script().trap("com.shop.Router.match:40", 7, count=12)]),
    ("not-compilable", Script().trap("com.shop.Router.match:40", 1, "unhandled", "make_not_compilable"),
     "The JIT gave up optimizing Router.match:40 (unhandled)", [Script().trap("com.shop.Router.match:40", 1)]),
    ("trap-storm", Script().trap("com.shop.Router.match:40", 1, action="none", count=5000),
     "Router.match:40 fell back to the interpreter 5,000 times (unstable_if)",
     [Script().trap("com.shop.Router.match:40", 1, action="none", count=50), redefined("jfrtui_retransform")]),
    ("deep-stack", deep(2490), '"main" reached at least 4,981 frames: (Parser.expr > term) x 2,490', [deep(100)]),
    ("stack-nearly-full", usage(922), '"main" used 90% of its 1.0 MB stack', [usage(200)]),
    ("slow-initializer", initializer(600 * MS), "The static initializer of Settings took 600 ms",
     [initializer(30 * MS)]),
    ("startup-wait", connecting(500 * MS), "The start-up spent 900 ms on I/O in Vault.connect:12",
     [connecting(3 * S), Script().sample(500 * MS, 5 * S, CONNECT, "IN_NATIVE")]),
]


@pytest.mark.parametrize("rule, script, text", [case[:3] for case in CASES], ids=[case[0] for case in CASES])
def test_is_raised(rule, script, text):
    assert cells(view("overview", script)["rows"], "rule", "finding") == [(rule, text)]


@pytest.mark.parametrize("scripts", [case[3] for case in CASES], ids=[case[0] for case in CASES])
def test_stays_quiet_about_what_is_normal(scripts):
    for script in scripts:
        assert view("overview", script)["rows"] == []


def test_the_worst_comes_first_and_a_recurring_pause_is_one_finding():
    script = Script(length=100 * S).throw("java.lang.NumberFormatException", PARSE, 200)
    for at, work in (10 * S, 300 * MS), (20 * S, 1500 * MS), (30 * S, 250 * MS):
        script.safepoint(at, 1000, work, "G1CollectFull")
    assert cells(view("overview", script)["rows"], "severity", "finding", "when") == [
        ("serious", "All threads stood still for 1.50 s in G1CollectFull (and 2 shorter times)", "at 20.000 s"),
        ("note", "200 NumberFormatException from Order.parse:31", "at 1.000 s"),
    ]


def test_findings_follow_the_selection():
    script = stall(S).throw("java.lang.NumberFormatException", PARSE, 200, at=5 * S)
    assert cells(view("overview", script, "--from", "4s")["rows"], "rule") == [("many-exceptions",)]
    assert cells(view("overview", script, "--to", "4s")["rows"], "rule") == [("safepoint-stall",)]


def test_the_overview_says_what_makes_numbers_lower_bounds():
    script = Script().add("jdk.DataLoss", S, amount=2048)
    script.add("jfrtui.Notice", 0, probe="deoptimizations", text="this JVM is not HotSpot")
    script.add("jfrtui.Gap", 0, duration=300 * MS, probe="safepoints")
    notes = " ".join(view("overview", script)["notes"])
    for text in "lost 2.0 kB", "this JVM is not HotSpot", "safepoints saw nothing from 0.000 s to 0.300 s":
        assert text in notes
