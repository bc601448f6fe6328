"""`jfrtui view exceptions`, the user's own code, and the selection."""

import os
import random
import string

import pytest
from support.product import jfrtui
from support.scripted import MS, S, Script, cells, view

NFE = "java.lang.NumberFormatException"
NPE = "java.lang.NullPointerException"
PARSE_INT = "java.lang.NumberFormatException.forInputString:67 java.lang.Integer.parseInt:652"
MAIN = "com.shop.App.main:9"


def shop(**options):
    script = Script(**options)
    script.throw(NFE, f"{PARSE_INT} com.shop.Order.parse:31 {MAIN}", 5, at=S, message="bad order")
    script.next_chunk(2 * S)
    script.throw(NFE, f"{PARSE_INT} org.acme.Csv.cell:7 com.shop.Price.read:12", 3, at=3 * S, eventThread="pool-1")
    return script.throw(NPE, "com.shop.Cart.total:50", 2, at=8 * S, eventThread="pool-2", message="Größe")


def counts(script, *flags, key="method"):
    return cells(view("exceptions", script, *flags)["rows"], "count", key)


def test_groups_by_the_first_frame_of_the_main_class_package():
    assert counts(shop()) == [(5, "com.shop.Order.parse:31"), (3, "com.shop.Price.read:12"), (2, "com.shop.Cart.total:50")]


def test_app_overrides_the_package():
    assert (3, "org.acme.Csv.cell:7") in counts(shop(), "--app", "net.other,org.acme")


def test_without_a_main_class_own_code_is_the_first_outside_the_jdk_and_known_libraries():
    stack = f"{PARSE_INT} com.fasterxml.jackson.Parser.next:3 org.acme.Csv.cell:7 com.shop.Price.read:12"
    assert counts(Script(main="shop.jar").throw(NFE, stack, eventThread="pool-1")) == [(1, "org.acme.Csv.cell:7")]


@pytest.mark.parametrize("started", ["shop.jar", "/opt/shop.jar --port 1", "org.springframework.boot.loader.JarLauncher"])
def test_the_real_main_class_is_found_above_a_launcher(started):
    launcher = "java.lang.reflect.Method.invoke:568 org.springframework.boot.loader.JarLauncher.main:65"
    script = Script(main=started).sample(0, MS, f"{MAIN} {launcher}")
    script.throw(NFE, "org.acme.Csv.cell:7 com.shop.Price.read:12", eventThread="pool-1")
    assert counts(script) == [(1, "com.shop.Price.read:12")]
    assert "com.shop.App" in view("overview", script)["headline"]


def test_a_script_runner_is_not_the_users_code():
    script = Script(main="groovy.ui.GroovyMain").throw(NFE, f"{PARSE_INT} orders.run:3 groovy.ui.GroovyMain.main:1")
    assert counts(script) == [(1, "orders.run:3")]


def test_other_groupings():
    assert cells(view("exceptions", shop(), "--by", "site")["rows"], "count", "exception", "class", "method", "line") == [
        (8, NFE, NFE, "forInputString", 67), (2, NPE, "com.shop.Cart", "total", 50)]
    assert counts(shop(), "--by", "type", key="exception") == [(8, NFE), (2, NPE)]
    assert counts(shop(), "--by", "thread", key="thread") == [(5, "main"), (3, "pool-1"), (2, "pool-2")]
    assert counts(shop(), "--by", "message", key="message") == [(5, "bad order"), (3, None), (2, "Größe")]


def test_probing_is_one_row_but_a_real_linkage_error_is_not():
    script = Script().throw("java.lang.ClassNotFoundException", f"java.lang.ClassLoader.loadClass:1 {MAIN}", 4)
    script.throw("java.lang.NoSuchMethodException", f"java.lang.Class.getMethod:1 {MAIN}", 3)
    script.throw("java.lang.NoSuchMethodError", f"com.shop.Cart.total:50 {MAIN}")
    assert counts(script, key="exception") == [(7, "(class-loader probing)"), (1, "java.lang.NoSuchMethodError")]
    assert len(counts(script, "--by", "type")) == 3


def test_counted_exceptions_add_to_their_site():
    script = shop().add("jfrtui.ExceptionCount", S, thrownClass=NPE, stackTrace="com.shop.Cart.total:50", count=1000)
    script.add("jfrtui.ExceptionCount", S, count=7)
    rows = view("exceptions", script)["rows"]
    assert cells(rows, "count", "exception")[:2] == [(1002, NPE), (7, "(other)")]
    assert not any(row.get("count_at_least") for row in rows)


@pytest.mark.parametrize("by", ["code", "site", "type", "message"])
def test_only_the_site_where_the_jit_reuses_an_exception_is_a_lower_bound(by):
    script = shop().add("jfrtui.ExceptionsOmitted", 9 * S, thrownClass=NPE, stackTrace="com.shop.Cart.total:50")
    report = view("exceptions", script, "--by", by)
    assert [row["exception"] for row in report["rows"] if row.get("count_at_least")] == [NPE]
    assert report["headline"] == "at least 10 exceptions"
    assert "at least 2" in jfrtui("view", "exceptions", "--by", by, script.write()).stdout
    assert view("exceptions", script, "--by", by, "--to", "8.5s")["headline"].startswith("10 exceptions")


def test_the_jdks_constructor_frames_are_skipped_but_not_the_programs():
    constructors = f"java.lang.Throwable.<init>:1 java.lang.Exception.<init>:1 {NPE}.<init>:1"
    script = Script(ours=False).throw(NPE, f"{constructors} com.shop.Cart.<init>:20 {MAIN}")
    assert counts(script, "--by", "site", key="class") == [(1, "com.shop.Cart")]


def test_many_messages_of_one_pattern_are_one_row_and_a_few_stay_apart():
    script = Script()
    for i in range(500):
        script.throw(NFE, MAIN, message=f"order {i} of '{i:b}x' is closed")
    script.throw(NFE, MAIN, 3, message="HTTP 404").throw(NFE, MAIN, 2, message="HTTP 500")
    assert counts(script, "--by", "message", key="message") == [
        (500, "order # of '#' is closed"), (3, "HTTP 404"), (2, "HTTP 500")]


def test_a_frequent_message_is_found_after_more_unique_ones_than_are_kept():
    letters = random.Random(1)
    script = Script()
    for _ in range(60_000):
        script.throw(NFE, MAIN, message="".join(letters.choices(string.ascii_letters, k=12)))
    report = view("exceptions", script.throw(NFE, MAIN, 300, message="late"), "--by", "message")
    assert cells(report["rows"], "count", "message", "count_at_least")[0] == (300, "late", True)
    assert len(report["rows"]) <= 40_000
    assert report["headline"] == "60,300 exceptions"


@pytest.mark.parametrize("flags, total", [
    (["--from", "2s"], 5),
    (["--to", "3s"], 5),
    (["--from", "3000ms", "--to", "0m05s"], 3),
    (["--from", "-2.5s"], 2),
    (["--to", "-2.5s"], 8),
    (["--from", "2023-11-14T22:13:22Z"], 5),
    (["--from", "7:13:22", "--to", "07:13:27.5"], 3),
    (["--from", "07:14"], 0),
    (["--thread", "pool-1"], 3),
    (["--thread", "pool-*"], 5),
    (["--thread", "pool"], 0),
    (["--grep", "BAD ORDER"], 5),
    (["--grep", "größe"], 2),
    (["--grep", "nullpointer"], 2),
    (["--grep", "Csv.cell:7"], 3),
    (["--grep", "parseInt", "--thread", "main", "--to", "2s"], 5),
])
def test_a_view_a_type_and_the_list_of_types_agree_on_the_selection(flags, total):
    file = shop().write()

    def run(name):
        result = jfrtui("view", name, "--format", "csv", *flags, file, env={**os.environ, "TZ": "JST-9"})
        return [line.split(",") for line in result.stdout.splitlines()[1:]]

    assert sum(int(row[0]) for row in run("exceptions")) == total
    assert len(run("JavaExceptionThrow")) == total
    assert sum(int(row[1]) for row in run("events") if row[0] == "jdk.JavaExceptionThrow") == total


def test_times_count_from_the_start_of_the_process_not_of_the_recording():
    script = shop()
    script.lines[0] = script.lines[0].replace(":1700000000000", ":1699999940000")
    assert counts(script, "--from", "62s", "--to", "65s") == [(3, "com.shop.Price.read:12")]


@pytest.mark.parametrize("arguments, message", [
    (["exeptions"], "exceptions"),
    (["JavaExceptionThrew"], "JavaExceptionThrow"),
    (["exceptions", "--by", "sight"], "site"),
    (["depth", "--by", "site"], "--by"),
    (["depth", "--events", "jdk.Deoptimization"], "flame"),
    (["flame", "--events", "jdk.Deoptimisation"], "jdk.Deoptimization"),
    (["exceptions", "--from", "5"], "1.5s"),
    (["exceptions", "--from", "5s", "--to", "2s"], "is not before"),
])
def test_wrong_usage_is_named(arguments, message):
    result = jfrtui("view", *arguments, shop().write(), status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_an_empty_view_says_why():
    assert "none in this selection" in view("exceptions", shop(), "--thread", "nobody")["notes"][0]
    assert "there were none" in view("exceptions", Script())["notes"][0]
    advice = view("exceptions", Script(ours=False))["notes"][0]
    assert "jdk.JavaExceptionThrow#enabled=true" in advice and "jfrtui record" in advice
