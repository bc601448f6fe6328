"""jfrtui share: nothing private gets through, and everything else does."""

import gzip
import io
import os
import re
import shutil
import struct
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from support import jdks, product, programs
from support.process import run
from support.product import jfrtui

SECRETS = ["s3cr3tToken", "com.corp.SecretLedger", "vault.corp.example", "lowercasesecret"]
PLACEHOLDER = r"<redacted [0-9a-f]{12}>"
THROW = "jdk.JavaExceptionThrow"


def plain_bytes(file):
    data = Path(file).read_bytes()
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            (name,) = archive.namelist()
            return archive.read(name)
    if data.startswith(b"\x04\x22\x4d\x18"):
        run(["lz4", "-dfq", file, "unpacked"])
        return Path("unpacked").read_bytes()
    return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data


def chunks(file):
    data = plain_bytes(file)
    while data:
        (size,) = struct.unpack_from(">q", data, 8)
        yield data[:size]
        data = data[size:]


@pytest.fixture(scope="module", params=["agent", "flight-recorder"])
def leaky(request, tmp_path_factory):
    """A recording of a JVM with every secret in its environment, properties, arguments and paths."""
    folder = tmp_path_factory.mktemp("leaky") / "-".join(SECRETS)
    shutil.copytree(programs.classes("Secrets"), folder)
    file = folder / "r.jfr"
    everything = "jdk.JavaExceptionThrow#enabled=true,jdk.FileWrite#threshold=0ms,jdk.SocketWrite#threshold=0ms"
    recorder = product.agent(file) if request.param == "agent" else (
        f"-XX:StartFlightRecording=filename={file},name={SECRETS[0]},settings=profile,{everything}")
    properties = [f"-Dshop.{n}={secret}" for n, secret in enumerate(SECRETS)]
    run([jdks.newest().java, recorder, *properties, "-cp", folder, "Secrets", *SECRETS],
        cwd=folder, env={"SECRETS": " ".join(SECRETS), "DB_PASSWORD": "letmein", "LANG": "C.UTF-8"})
    assert all(secret.encode() in file.read_bytes() for secret in SECRETS)
    return file


@pytest.mark.parametrize("name", ["s.zip", "s.jfr", "s.jfr.gz", "s.jfr.lz4"])
def test_no_secret_survives_and_every_event_does(leaky, name, oracle, jmc):
    summary = jfrtui("share", leaky, "-o", name).stdout
    assert "|" in summary and "Secrets" in summary
    data = plain_bytes(name)
    for secret in [*SECRETS, "hunter2", "letmein", "127.0.0.1", str(leaky.parent.parent)]:
        assert secret not in summary
        assert secret.encode() not in data + Path(name).read_bytes()
    Path("plain.jfr").write_bytes(data)
    assert oracle.counts("plain.jfr") == oracle.counts(leaky)
    assert jmc.counts(name) == jmc.counts(leaky)


def test_equal_messages_stay_equal_and_a_missing_class_stays(leaky, oracle):
    jfrtui("share", leaky, "-o", "s.jfr")
    events = oracle.events("s.jfr", THROW)
    messages = Counter(e["message"] for e in events if e["thrownClass"] == "java.lang.IllegalStateException")
    assert sorted(messages.values()) == [1, 2, 2, 2, 2]
    assert all(re.fullmatch(PLACEHOLDER, message) for message in messages)
    assert "com.example.MissingPlugin" in [event["message"] for event in events]
    threads = {re.sub(PLACEHOLDER, "#", event["eventThread"]["javaName"]) for event in events}
    assert {"main", "fetch #", "#"} <= threads
    (jvm, *_) = oracle.events("s.jfr", "jdk.JVMInformation")
    assert jvm["javaArguments"] == "Secrets" and str(jdks.newest().version) in jvm["jvmVersion"]


def test_kept_messages_still_lose_credentials(leaky, oracle):
    jfrtui("share", leaky, "-o", "s.jfr", "--keep", "messages")
    messages = {re.sub(PLACEHOLDER, "#", event["message"] or "") for event in oracle.events("s.jfr", THROW)}
    assert {SECRETS[2], "order 17 failed: password=#"} <= messages


@pytest.mark.parametrize("leaky", ["flight-recorder"], indirect=True)
def test_a_kept_field_stays_unless_its_name_is_a_secrets(leaky, oracle):
    jfrtui("share", leaky, "-o", "s.jfr", "--keep", "Login.user",
           "--keep", "jdk.InitialEnvironmentVariable.key,jdk.InitialEnvironmentVariable.value")
    login = oracle.events("s.jfr", "shop.Login")[0]
    assert login["user"].startswith(SECRETS[0]) and login["attempts"] == 3
    variables = {e["key"]: e["value"] for e in oracle.events("s.jfr", "jdk.InitialEnvironmentVariable")}
    assert variables["LANG"] == "C.UTF-8" and re.fullmatch(PLACEHOLDER, variables["DB_PASSWORD"])


def test_a_misspelt_name_is_an_error_that_writes_nothing(leaky):
    assert "'messages'" in jfrtui("share", leaky, "--keep", "mesages", status=2).stderr
    misspelt = jfrtui("share", leaky, "--keep", "jdk.JavaErrorThrow.mesage", status=2)
    assert "'jdk.JavaErrorThrow.message'" in misspelt.stderr
    assert os.listdir() == []


def test_a_dry_run_lists_what_stays_and_goes_and_writes_nothing(leaky):
    listing = jfrtui("share", leaky, "--dry-run").stdout
    assert re.search(rf"^goes +{THROW}.message ", listing, re.MULTILINE)
    assert re.search(r"^stays +jdk.types.Method.name ", listing, re.MULTILINE)
    assert re.search(r"^stays in part +java.lang.Thread.javaName ", listing, re.MULTILINE)
    assert not any(secret in listing for secret in SECRETS)
    assert os.listdir() == []


def test_the_default_is_a_zip_and_nothing_is_overwritten_unasked(leaky):
    shutil.copy(leaky, "app.jfr")
    assert "app-shared.zip" in jfrtui("share", "app.jfr").stderr
    first = Path("app-shared.zip").read_bytes()
    assert zipfile.ZipFile("app-shared.zip").testzip() is None
    assert "--force" in jfrtui("share", "app.jfr", status=1).stderr
    assert Path("app-shared.zip").read_bytes() == first
    jfrtui("share", "app.jfr", "--force")
    assert Path("app-shared.zip").read_bytes() != first

    os.symlink("app.jfr", "alias.jfr")
    for name in "app.jfr", "alias.jfr":
        assert "it is the input" in jfrtui("share", "app.jfr", "-o", name, "--force", status=1).stderr
    assert Path("app.jfr").read_bytes() == leaky.read_bytes()
    assert sorted(os.listdir()) == ["alias.jfr", "app-shared.zip", "app.jfr"]


@pytest.mark.parametrize("name", ["s.jfr", "s.zip"])
def test_a_failed_write_leaves_no_half_output(leaky, name):
    limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 2; exec "$@"', "sh", product.JFRTUI]
    assert f"cannot write {name}: File too large" in run([*limited, "share", leaky, "-o", name], 1).stderr
    assert os.listdir() == []


def test_a_time_range_cuts_events_constants_and_headers(oracle, jmc):
    run([product.tool("recorder_file_driver"), "r.jfr", 4 << 20, 9000, 9000])
    jfrtui("share", "r.jfr", "--from", "2.5s", "--to", "6s", "-o", "s.jfr")
    origin = 1_700_000_000 * 10**9
    events = oracle.events("s.jfr", THROW)
    assert [(event["startTime"] - origin, event["stackTrace"][0].method) for event in events] == [
        (n * 10**6, f"Shop.site{n}") for n in range(2500, 6000)]
    ranges = [struct.unpack_from(">2q", chunk, 32) for chunk in chunks("s.jfr")]
    assert min(ranges)[0] == origin + 2_500_000_000 and max(map(sum, ranges)) == origin + 6 * 10**9
    assert b"site2498" not in plain_bytes("s.jfr")
    assert jmc.counts("s.jfr")[THROW] == 3500


def test_chunks_that_become_neighbours_keep_their_own_names(oracle):
    run([product.tool("recorder_file_driver"), "r.jfr", 4 << 20, 9000, 9000])
    jfrtui("share", "r.jfr", "--grep", "site777", "-o", "s.jfr")
    methods = [event["stackTrace"][0].method for event in oracle.events("s.jfr", THROW)]
    assert methods == [f"Shop.site{n}" for n in (777, *range(7770, 7780))]


def test_a_thread_selection_keeps_what_describes_the_jvm(leaky, oracle):
    jfrtui("share", leaky, "--thread", "fetch*", "-o", "s.jfr")
    assert [e["thrownClass"] for e in oracle.events("s.jfr", THROW)] == ["java.lang.IllegalArgumentException"] * 4
    assert oracle.counts("s.jfr")["jdk.JVMInformation"] >= 1
    assert "no event" in jfrtui("share", leaky, "--thread", "nobody", status=1).stderr


def test_text_in_arrays_wrappers_and_pools_is_replaced(oracle):
    run(["sh", "-c", '"$0" s3cr3t > odd.jfr', product.tool("writer_oddities")])
    jfrtui("share", "odd.jfr", "-o", "s.jfr")
    assert b"s3cr3t" not in plain_bytes("s.jfr") and b"unused" not in plain_bytes("s.jfr")
    (event,) = oracle.events("s.jfr", "odd.Timeless")
    assert re.fullmatch(PLACEHOLDER, event["pooledText"])
    assert bytes(event["bytes"]).decode() == event["link"]["note"] == event["word"] == event["pooledText"]
    assert (event["numbers"], event["pooledNumber"]) == ([1], 42)


def foreign_files():
    folder = product.RECORDINGS
    return sorted(path.name for path in folder.glob("*.jfr*") if path.suffix != ".counts") if folder else ["none"]


def essence(event):
    """An event's type, stack and numbers, apart from those that depend on a clock or a type's id."""
    numbers = {name: value for name, value in event.items() if isinstance(value, int)}
    return event.type, event.get("stackTrace"), [
        value for name, value in numbers.items() if name not in ("startTime", "duration", "id")]


@pytest.mark.parametrize("name", foreign_files())
def test_other_producers_recordings_keep_their_events_and_stacks(recordings, name, oracle, jmc):
    jfrtui("share", recordings / name, "-o", "s.jfr")
    assert oracle.counts("s.jfr") == product.summary_counts(recordings / name)
    assert sum(jmc.counts("s.jfr").values()) > 0
    if plain_bytes(recordings / name)[4:6] == b"\0\0":
        return  # the JDK cannot read format 0.9

    expected, jmc_total = [], 0
    for chunk in chunks(recordings / name):  # one at a time, since some come from different producers
        Path("chunk.jfr").write_bytes(chunk)
        expected += oracle.events("chunk.jfr")
        jmc_total += sum(jmc.counts("chunk.jfr").values())
    assert sum(jmc.counts("s.jfr").values()) == jmc_total
    for before, after in zip(expected, oracle.events("s.jfr"), strict=True):
        assert essence(before) == essence(after)
        assert abs(before["startTime"] - after["startTime"]) < 2_000_000
        assert abs(before.get("duration", 0) - after.get("duration", 0)) < 1000
