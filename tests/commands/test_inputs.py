"""Recordings as users have them: packed, piped, in pieces, damaged or too much."""

import gzip
import io
import random
import resource
import subprocess
import tarfile
import zipfile
import zlib
from pathlib import Path

import pytest
from support.handmade import START_NS, Chunk, header, metadata, numbered, record, string, varint, varints
from support.printed import numbers_of, printed
from support.product import JFRTUI, jfrtui

FIRST = bytes(numbered(range(0, 1000)))
SECOND = bytes(numbered(range(1000, 2000), START_NS + 1))
THIRD = bytes(numbered(range(2000, 3000), START_NS + 2))
SANITIZED = b"__asan_init" in JFRTUI.read_bytes()


def cap_memory():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))


def read(data, status=0):
    """The numbers of the events in a file of these bytes, and the messages."""
    Path("x.jfr").write_bytes(data)
    result = jfrtui("print", "--jsonl", "x.jfr", status=status, preexec_fn=cap_memory)
    return numbers_of(result.stdout), result.stderr


def lz4(data, *flags):
    return subprocess.run(["lz4", *flags], input=data, capture_output=True, check=True).stdout


def zipped(*members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for index, data in enumerate(members):
            archive.writestr(f"folder/{index}", data)
    return buffer.getvalue()


def tarred(*members):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for index, data in enumerate(members):
            info = tarfile.TarInfo(f"{index}.jfr")
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


SKIPPABLE = b"\x50\x2a\x4d\x18\3\0\0\0abc"
PACKINGS = {
    "plain": lambda: FIRST + SECOND,
    "gzip": lambda: gzip.compress(FIRST + SECOND),
    "gzip members": lambda: gzip.compress(FIRST[:99]) + gzip.compress(FIRST[99:] + SECOND),
    "lz4": lambda: lz4(FIRST + SECOND),
    "lz4 linked": lambda: lz4(FIRST + SECOND, "-BD", "-B4", "-BX"),
    "lz4 frames": lambda: SKIPPABLE + lz4(FIRST) + SKIPPABLE + lz4(SECOND) + SKIPPABLE,
    "zip": lambda: zipped(FIRST + SECOND),
    "zip of several": lambda: zipped(b"a readme" * 99, FIRST, b"", gzip.compress(SECOND)),
    "tar.gz": lambda: gzip.compress(tarred(FIRST, SECOND)),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_any_container_opens_under_any_name_and_through_a_pipe(packing):
    assert read(PACKINGS[packing]()) == (list(range(2000)), "")
    piped = subprocess.run([JFRTUI, "print", "--jsonl", "-"], input=PACKINGS[packing](), capture_output=True)
    assert (piped.returncode, numbers_of(piped.stdout.decode())) == (0, list(range(2000)))


def test_several_files_or_a_repository_are_one_recording():
    folder = Path("repository/2025_01_31_14_03_07_4242")
    folder.mkdir(parents=True)
    for name, data in ("07.jfr", FIRST), ("07_2.jfr", SECOND), ("07_10.jfr", THIRD), ("notes.txt", b"text"):
        (folder / name).write_bytes(data)
    for paths in [folder], [folder.parent], [folder / "07.jfr", folder / "07_2.jfr", folder / "07_10.jfr"]:
        assert [values["number"] for values in printed(*paths)] == list(range(3000))


@pytest.mark.parametrize("data, cause", [
    (b"", "empty"),
    (FIRST[:67], "inside its header, after 67 of 68 bytes"),
    (FIRST[:68], "cut short, after 68 of"),
    (b"some notes\n" * 99, "text file"),
    (bytes(range(256)), "not a JFR recording"),
    (gzip.compress(b"some notes\n" * 99), "holds no JFR recording"),
    (FIRST[:5] + b"\3" + FIRST[6:], "format version 3.1"),
    (header(1 << 30, 0, 0) + b"\x20" * 999, "never finished"),
    (b"FLR\0\0\0\0\x09" + bytes(7) + b"\x40" + bytes(20), "cut short"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_what_is_no_recording_is_named(data, cause):
    numbers, message = read(data, status=1)
    assert not numbers and "x.jfr" in message and cause in message and message.count("\n") == 1


def test_a_missing_file_a_folder_and_an_endless_device_are_named():
    assert "absent.jfr: No such file" in jfrtui("summary", "absent.jfr", status=1).stderr
    assert "folder with no .jfr file" in jfrtui("summary", ".", status=1).stderr
    assert "not a JFR recording" in jfrtui("summary", "/dev/zero", status=1).stderr


@pytest.mark.parametrize("state", [1, 255])
def test_a_chunk_being_written_gives_its_flushed_events(state):
    chunk = numbered(range(10))
    chunk.state = state
    assert read(bytes(chunk)) == (list(range(10)), "")
    numbers, message = read(bytes(chunk) + b"\x20" * 50, status=3)
    assert numbers == list(range(10)) and "50 bytes that the JVM wrote after its last flush" in message


def test_a_killed_async_profilers_chunk_is_named_as_lost():
    numbers, message = read(FIRST + header(1 << 30, 0, 0) + SECOND[68:], status=3)
    assert numbers == list(range(1000))
    assert f"offset {len(FIRST)}: the chunk was never finished" in message


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lz4])
def test_a_missing_last_byte_loses_at_most_one_event(pack):
    numbers, message = read(pack(FIRST + SECOND)[:-1], status=3)
    assert numbers == list(range(1999 if pack is bytes else 2000)) and "cut short" in message


def test_a_cut_in_trailing_metadata_loses_nothing():
    assert read(bytes(numbered(range(9), metadata_last=True))[:-1], status=3)[0] == list(range(9))


@pytest.mark.parametrize("metadata_last", [False, True])
def test_half_a_chunk_gives_its_whole_events(metadata_last):
    second = numbered(range(1000, 2000), START_NS + 1, metadata_last)
    data = FIRST + bytes(second)
    cut = data.index(second.records[500]) + 3
    numbers, message = read(data[:cut], status=3)
    assert numbers == list(range(1500)) and f"offset {cut}: the chunk is cut short" in message


def test_a_cut_gzip_stream_gives_all_that_zlib_can():
    data = gzip.compress(FIRST + SECOND)[:-999]
    expected, _ = read(zlib.decompressobj(31).decompress(data), status=3)
    assert len(expected) > 1000 and read(data, status=3)[0] == expected


def test_a_cut_file_may_have_another_appended():
    cut = FIRST.index(numbered([600]).records[0])
    assert read(FIRST[:cut] + SECOND + THIRD, status=3)[0] == [*range(600), *range(1000, 3000)]


def test_junk_between_and_after_chunks_is_skipped():
    numbers, message = read(FIRST + b"junk FLR\0" * 20 + SECOND + bytes(4096), status=3)
    assert numbers == list(range(2000)) and "180 bytes" in message and "4096 bytes" in message


@pytest.mark.parametrize("bad", [b"\0\0", varints(10**6, 40)], ids=["size 0", "past its chunk"])
def test_a_bad_event_costs_only_the_bytes_up_to_the_next_checkpoint(bad):
    chunk = numbered(range(1000, 2000), START_NS + 1)
    before, lost, after = chunk.records[:300], chunk.records[300:400], chunk.records[400:]
    chunk.records = [*before, bad, *lost]
    chunk.pool("java.lang.String", []).records += after
    data = FIRST + bytes(chunk) + THIRD
    numbers, message = read(data, status=3)
    assert numbers == [*range(1300), *range(1400, 3000)]
    assert f"offset {data.index(lost[0]) - len(bad)}: an event of size" in message
    assert message == jfrtui("summary", "x.jfr", status=3).stderr


def test_pools_are_found_without_their_chain():
    chunk = Chunk({"test.Tick": ["number java.lang.String*"]}).pool("java.lang.String", [(1, string("one"))])
    data = bytes(chunk.add("test.Tick", varint(1)))
    numbers, message = read(data[:16] + (10**6).to_bytes(8, "big") + data[24:], status=3)
    assert numbers == ["one"] and "chain of constant pools breaks" in message


def test_random_damage_never_touches_the_chunks_around_it():
    generator = random.Random(1)
    for _ in range(60):
        middle = bytearray(SECOND)
        for _ in range(3):
            middle[generator.randrange(generator.choice([68, 700, len(middle)]))] = generator.randrange(256)
        Path("x.jfr").write_bytes(FIRST + middle + THIRD)
        result = jfrtui("print", "--jsonl", "x.jfr", status=None)
        lines = result.stdout.splitlines()
        assert result.returncode in (0, 3)
        assert numbers_of("\n".join(lines[:1000] + lines[-1000:])) == [*range(1000), *range(2000, 3000)]


def test_a_decompression_bomb_is_refused():
    bomb = gzip.compress(header(1 << 31, 0, 68)) + gzip.compress(bytes(1 << 24)) * 128
    assert "expands past the limit" in read(bomb, status=1)[1]
    nested = FIRST
    for _ in range(4):
        nested = gzip.compress(nested)
    assert "limit of 3 times" in read(nested, status=1)[1]


def test_deep_or_vast_metadata_is_refused():
    deep = ("metadata", {}, [])
    for _ in range(100):
        deep = ("root", {}, [deep])
    vast = record(0, varints(0, 0, 1, 5_000_000) + b"\1" * 5_000_000)
    for declared, limit in (metadata(deep), "32 levels"), (vast, "a million"):
        assert f"limit of {limit}" in read(header(68 + len(declared), 0, 68) + declared, status=1)[1]


@pytest.mark.parametrize("fields, body", [
    (["next test.Node"], b"\1" * 99),
    (["items long[]"], varint(2**40)),
    (["items test.Empty[]"], varint(50) + bytes(50)),
], ids=["endless nesting", "count beyond the bytes", "items of no size"])
def test_an_impossible_value_costs_only_its_event(fields, body):
    chunk = numbered([])
    chunk.events["test.Bad"] = ["node test.Node"]
    chunk.structs = {"test.Node": fields, "test.Empty": []}
    numbers, message = read(bytes(chunk.add("test.Bad", body).add("test.Tick", varints(0, 7))), status=3)
    assert numbers == [7] and "a test.Bad event is malformed" in message


def test_constants_that_multiply_their_text_are_refused():
    chunk = Chunk({"test.Tree": ["root test.Node*"]}, {"test.Node": ["left test.Node*", "right test.Node*"]})
    chunk.pool("test.Node", [(key, varints(key + 1, key + 1)) for key in range(1, 60)])
    Path("x.jfr").write_bytes(bytes(chunk.add("test.Tree", varint(1))))
    result = subprocess.run([JFRTUI, "print", "--json", "x.jfr"], stdout=subprocess.DEVNULL,
                            stderr=subprocess.PIPE, preexec_fn=cap_memory)
    assert result.returncode == 1 and b"over the limit of 512 MiB" in result.stderr
