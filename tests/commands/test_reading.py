"""Unusual but sound recordings, and those of other producers."""

import json
import struct
from pathlib import Path

import pytest
from support.handmade import START_NS, Chunk, numbered, old_format, stack_chunk, string, utf16, varint, varints
from support.printed import printed
from support.product import jfrtui, summary_counts

NAMED = {"test.Named": ["startTime long", "name java.lang.String*"]}


def write(*chunks):
    Path("x.jfr").write_bytes(b"".join(map(bytes, chunks)))
    return "x.jfr"


def names(file):
    return [values["name"] for values in printed(file)]


def test_every_foreign_recording_has_the_counts_beside_it(recordings):
    expectations = sorted(recordings.glob("*.counts"))
    assert expectations
    for expectation in expectations:
        expected = {name: int(count) for name, count in map(str.split, expectation.read_text().splitlines())}
        summary = json.loads(jfrtui("summary", "--format", "json", expectation.with_suffix("")).stdout)
        if summary["version"] == "0.9":  # JMC, which counted these, makes up settings of its own
            expected.pop("jdk.ActiveSetting", None)
            summary["events"].pop("jdk.ActiveSetting", None)
        assert summary["events"] == expected, expectation.name


def test_format_0_9_has_todays_fields(recordings):
    wait = printed("--events", "JavaMonitorWait", recordings / "jmc-8u60.jfr")[0]
    assert wait["monitorClass"]["name"].endswith("OGLRenderQueue$QueueFlusher")
    assert wait["eventThread"]["javaName"] == "Java2D Queue Flusher"
    assert wait["timeout"] == "PT0.1S" and wait["duration"].startswith("PT0.100")
    top = wait["stackTrace"]["frames"][0]
    assert (top["method"]["name"], top["method"]["descriptor"]) == ("wait", "(J)V")


def test_format_0_9_may_be_joined_with_itself_and_todays():
    thrown = """jdk.JavaExceptionThrow {
  startTime = 22:13:21.000 (2023-11-14)
  thrownClass = app.Oops (classLoader = null)
  message = "n\xf6"
  eventThread = "main" (javaThreadId = 1)
  stackTrace = [
    app.Oops.raise() line: 42
  ]
}

"""
    assert jfrtui("print", write(old_format(), numbered([]), old_format())).stdout == thrown * 2


def test_a_pool_may_be_empty_or_spread_over_many_checkpoints():
    chunk = Chunk(NAMED).pool("java.lang.String", [])
    for key in range(1, 3001):
        chunk.add("test.Named", varints(key, key))
        chunk.pool("java.lang.String", [(key, string(f"name {key}"))])
    assert names(write(chunk)) == [f"name {key}" for key in range(1, 3001)]


def test_an_undefined_key_is_never_another_chunks_value():
    first = Chunk(NAMED).pool("java.lang.String", [(5, string("first"))]).add("test.Named", varints(0, 5))
    second = Chunk(NAMED, start_ns=START_NS + 1).add("test.Named", varints(0, 5))
    assert names(write(first, second)) == ["first", None]


def test_joined_files_keep_their_own_types_pools_and_clocks():
    first = Chunk(NAMED).pool("java.lang.String", [(1, string("one"))]).add("test.Named", varints(1000, 1))
    second = Chunk({"test.Other": ["startTime long", "size int", "name java.lang.String*"]},
                   start_ns=START_NS + 3600 * 10**9, frequency=1000)
    second.pool("java.lang.String", [(1, string("two"))]).add("test.Other", varints(1500, 9, 1))
    assert first.id("test.Named") == second.id("test.Other")
    assert printed(write(first, second)) == [
        {"startTime": "2023-11-14T22:13:20.000001Z", "name": "one"},
        {"startTime": "2023-11-14T23:13:21.500Z", "size": 9, "name": "two"},
    ]
    assert summary_counts("x.jfr") == {"test.Named": 1, "test.Other": 1}


def test_keys_span_64_bits():
    keys = [1, 2**32 + 1, 2**56, -1, -(2**63)]
    chunk = Chunk(NAMED).pool("java.lang.String", [(key, string(str(key))) for key in keys])
    for key in keys:
        chunk.add("test.Named", varints(0, key))
    assert names(write(chunk)) == [str(key) for key in keys]


def test_a_negative_int_may_take_five_or_nine_bytes():
    chunk = Chunk({"test.Int": ["a int", "b int"]}).add("test.Int", varints(2**32 - 7, -7))
    assert printed(write(chunk)) == [{"a": -7, "b": -7}]


def test_built_in_types_are_read_by_their_metadata():
    chunk = Chunk({"test.Late": ["stackTrace jdk.types.StackTrace*"]}, {
        "jdk.types.StackFrame": ["weight float", "lineNumber int", "method jdk.types.Method*"],
        "jdk.types.StackTrace": ["frames jdk.types.StackFrame[]", "note java.lang.String", "truncated boolean"],
        "jdk.types.Method": ["descriptor java.lang.String", "name java.lang.String", "type java.lang.Class*"],
    })
    chunk.pool("java.lang.Class", [(1, string("app/Main"))])
    chunk.pool("jdk.types.Method", [(1, string("(I[Ljava/lang/String;)V") + string("run") + varint(1))])
    chunk.pool("jdk.types.StackTrace", [(1, b"\1" + struct.pack(">f", 1) + varints(42, 1) + string("n") + b"\1")])
    text = jfrtui("print", write(chunk.add("test.Late", varint(1)))).stdout
    assert text == "test.Late {\n  stackTrace = [\n    app.Main.run(int, String[]) line: 42\n    ...\n  ]\n}\n\n"


STRINGS = [
    (b"\0", None),
    (b"\1", ""),
    (b"\2\7", "pooled"),
    (string("a\0b \U0001f600 \x1b[2J \x9b \u202e \x7f"), "a\0b \U0001f600 \x1b[2J \x9b \u202e \x7f"),
    (utf16("\U0001f600 lone \ud800 \udc00\ud800"), "\U0001f600 lone \ud800 \udc00\ud800"),
    (b"\5\2\xe9\xff", "\xe9\xff"),
    (b"\3\x08\xc0\x80\xed\xa0\xbd\xed\xb8\x80", "\0\U0001f600"),  # the JVM's own UTF-8
    (b"\3\3a\xffb", "a\ufffdb"),
    (string("x" * 100_000), "x" * 100_000),
]


def strings_file():
    chunk = Chunk({"test.Text": ["name java.lang.String"]}).pool("java.lang.String", [(7, string("pooled"))])
    for encoded, _ in STRINGS:
        chunk.add("test.Text", encoded)
    return write(chunk)


def test_every_string_encoding_survives():
    assert names(strings_file()) == [text for _, text in STRINGS]


@pytest.mark.parametrize("command", ["print", "print --json", "metadata", "summary"])
def test_no_control_character_reaches_the_terminal(command):
    evil = Chunk({"evil\x1b[2J.T\x9b": ["f\x1b]0;x\x07 long"]}).add("evil\x1b[2J.T\x9b", varint(1))
    Path("evil.jfr").write_bytes(bytes(evil))
    output = jfrtui(*command.split(), strings_file(), "evil.jfr").stdout
    assert "evil" in output
    assert not set(output) & set("\0\x07\x1b\x7f\x9b\u202e")


@pytest.mark.parametrize("descriptor", ["", "V", "(", "(Lbroken", "(Q)V"])
def test_a_malformed_descriptor_is_shown_as_it_is(descriptor):
    assert f"    app.Main.run{descriptor} line: 1\n" in jfrtui("print", write(stack_chunk(1, descriptor))).stdout


def test_a_stack_of_50000_frames():
    file = write(stack_chunk(50_000))
    frames = printed("--stack-depth", 50_000, file)[0]["stackTrace"]["frames"]
    assert [frame["lineNumber"] for frame in frames] == list(range(1, 50_001))
    assert jfrtui("print", "--stack-depth", 99_999, file).stdout.count("app.Main.run()") == 50_000


def test_a_constant_inside_itself_is_null():
    chunk = Chunk({"test.Ring": ["node test.Node*"]}, {"test.Node": ["id int", "next test.Node*"]})
    chunk.pool("test.Node", [(1, varints(1, 2)), (2, varints(2, 1))])
    chunk.add("test.Ring", varint(1)).add("test.Ring", varint(2))
    assert printed(write(chunk)) == [{"node": {"id": 1, "next": {"id": 2, "next": None}}},
                                     {"node": {"id": 2, "next": {"id": 1, "next": None}}}]


def test_a_chunk_without_events_is_a_recording():
    assert summary_counts(write(numbered([]))) == {}
    assert json.loads(jfrtui("print", "--json", "x.jfr").stdout) == {"recording": {"events": []}}
