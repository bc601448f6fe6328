"""jfrtui export, with its page in a real browser."""

import collections
import html
import json
import os
import re
import shutil
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support import oracles, process
from support.product import jfrtui

HOSTILE = "<script>alert(1)</script>"

# Plays the user on the page in a frame, and leaves what it saw in its own body.
VISITOR = """<!doctype html><iframe src=page.html width=1200 height=900></iframe><script>
onload = () => {
  const page = frames[0].document;
  const shown = () => [...page.querySelectorAll('#flame i')].filter(frame => frame.offsetWidth);
  const frame = name => shown().find(frame => frame.title.startsWith(name));
  const seen = {text: page.body.textContent, scripts: page.scripts.length,
                elements: page.querySelectorAll('img, iframe, object, a').length,
                bars: page.querySelectorAll('#timeline rect').length};
  const width = name => frame(name) ? frame(name).offsetWidth / frame('all').offsetWidth : 0;
  seen.before = width('com.shop.Stock.reserve');
  const search = page.getElementById('search');
  search.value = 'order.PARSE';
  search.dispatchEvent(new Event('input'));
  seen.matched = page.getElementById('matched').textContent;
  frame('com.shop.Stock.reserve').click();
  seen.after = [width('com.shop.Stock.reserve'), width('com.shop.Order.parse')];
  document.body.textContent = JSON.stringify(seen);
};
</script>"""


@pytest.fixture
def site() -> Iterator[tuple[str, list[str]]]:
    """Serves the working directory on loopback, and notes what is asked for."""
    asked: list[str] = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, format: str, *arguments: object) -> None:
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=os.getcwd())) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def browse(url: str) -> process.Result:
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("no Chromium")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update", "--enable-logging=stderr",
             "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
             f"--user-data-dir={Path('profile').absolute()}", *["--no-sandbox"] * (os.geteuid() == 0)]
    return process.run([browser, *flags, "--dump-dom", url])


def test_the_page_works_fetches_nothing_and_keeps_text_as_text(
        shop: Path, site: tuple[str, list[str]]) -> None:
    jfrtui("export", shop, "-o", "page.html", "--events", "JavaExceptionThrow", "--grep", "com.shop")
    Path("visitor.html").write_text(VISITOR)
    url, asked = site
    result = browse(f"{url}/visitor.html")
    seen = json.loads(html.unescape(re.findall(r"<body>(.*)</body>", result.stdout, re.DOTALL)[0]))

    assert set(asked) - {"/favicon.ico"} == {"/visitor.html", "/page.html"}
    assert "CONSOLE" not in result.stderr, "an error, or a fetch that the page's policy refused"
    assert (seen["scripts"], seen["elements"]) == (1, 0)
    for text in HOSTILE, "本屋", '"indexer"', "NumberFormatException.forInputString", "Router.match":
        assert text in seen["text"]
    assert seen["bars"] > 0
    assert seen["before"] == pytest.approx(7 / 207, abs=0.003)
    assert float(seen["matched"].split("%")[0]) == pytest.approx(100 * 200 / 207, abs=2)
    assert seen["after"] == [1, 0]


def test_collapsed_stacks_are_those_that_the_jdk_reads(shop: Path, oracle: oracles.JdkReader) -> None:
    expected = collections.Counter(
        ";".join(reversed(event["stackTrace"].methods)) for event in oracle.events(shop, "jdk.Deoptimization"))
    lines = jfrtui("export", "--format", "collapsed", "--events", "jdk.Deoptimization", shop).stdout
    assert {line.rsplit(" ", 1)[0]: int(line.split()[-1]) for line in lines.splitlines()} == expected


def test_a_trace_has_each_event_at_its_time_and_slices_that_nest(
        shop: Path, oracle: oracles.JdkReader) -> None:
    records = json.loads(jfrtui("export", "--format", "trace", shop).stdout)["traceEvents"]
    tracks = {record["tid"]: record["args"]["name"] for record in records if record["name"] == "thread_name"}
    origin_ns = oracle.events(shop, "jdk.JVMInformation")[0]["jvmStartTime"]
    expected = sorted((event["startTime"] - origin_ns) / 1000
                      for event in oracle.events(shop, "jdk.JavaExceptionThrow"))
    thrown = [record for record in records if record["args"].get("type") == "jdk.JavaExceptionThrow"]
    assert sorted(record["ts"] for record in thrown) == pytest.approx(expected, abs=1000)
    assert sum(tracks[record["tid"]] == "clerk" and "order-" in record["args"]["message"]
               for record in thrown) == 200

    slices = sorted((round(record["ts"] * 1000), -round(record["dur"] * 1000), record["name"])
                    for record in records if record["ph"] == "X" and tracks[record["tid"]] == "main: stack")
    ends: list[int] = []
    for start, negative_length, _ in slices:
        ends = [end for end in ends if end > start]
        assert all(start - negative_length <= end for end in ends)
        ends.append(start - negative_length)
    assert max(-length for _, length, name in slices if name == "com.shop.Parser.expr") > 200e6


@pytest.mark.parametrize("form", ["html", "trace"])
def test_redacting_drops_messages_and_keeps_the_rest(shop: Path, form: str) -> None:
    assert "hijacked" in jfrtui("export", "--format", form, shop).stdout
    redacted = jfrtui("export", "--format", form, "--redact", shop, "--grep", "hijacked").stdout
    assert "hijacked" not in redacted
    assert "Stock.reserve" in redacted and "Order.parse" not in redacted


def test_every_format_reads_other_producers(recordings: Path) -> None:
    for file in (path for path in recordings.glob("*.jfr*") if path.suffix != ".counts"):
        assert json.loads(jfrtui("export", "--format", "trace", file).stdout)["traceEvents"]
        assert jfrtui("export", "--format", "html", file).stdout.endswith("</html>\n")
        assert re.fullmatch(r"(.+ \d+\n)*", jfrtui("export", "--format", "collapsed", file).stdout)


def test_no_file_is_overwritten_unasked_and_none_is_left_half_written(shop: Path) -> None:
    Path("page.html").write_text("mine")
    assert "page.html" in jfrtui("export", shop, "-o", "page.html", status=1).stderr
    assert Path("page.html").read_text() == "mine"
    jfrtui("export", shop, "-o", "page.html", "--force")
    assert Path("page.html").read_text().startswith("<!doctype html>")
    shutil.copy(shop, "copy.jfr")
    jfrtui("export", "--format", "trace", "copy.jfr", "-o", "copy.jfr", "--force", status=1)
    jfrtui("export", shop, "-o", "none.html", "--redact", "--thread", "nobody", "--from", "9h", status=None)
    assert sorted(os.listdir()) == ["copy.jfr", "page.html"]
    assert Path("copy.jfr").read_bytes() == shop.read_bytes()


def test_wrong_usage_names_the_remedy(shop: Path) -> None:
    assert "--format html" in jfrtui("export", shop, status=2).stderr
    assert "'trace'" in jfrtui("export", "--format", "trase", shop, status=2).stderr
    assert "ClassLoad" in jfrtui("export", "-o", "x.txt", "--events", "ClasLoad", shop, status=2).stderr
