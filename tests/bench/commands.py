"""The commands that read a recording, beside the JDK's jfr and JMC's parser."""

import shutil
import statistics
import time
from pathlib import Path

from support import jdks, oracles, process, programs
from support.cache import cached
from support.product import JFRTUI

from .measure import (Plan, Row, Rows, digits, duration, in_turns, megabytes, peak_private_bytes,
                      speed_row, usage, verdict, wall)

VIEWS = ("overview", "timeline", "exceptions", "deopts", "depth", "pauses", "flame", "events",
         "startup", "methods", "threads", "classes", "compilations", "gc")


def recording(size_mb: int) -> Path:
    """Written by Flight Recorder."""

    def make(folder: Path) -> None:
        program = programs.program("BigRecording", size_mb, folder / "big.jfr")
        process.run([jdks.newest().java, *program])

    return cached(f"recording-{size_mb}MB", jdks.newest().version, make) / "big.jfr"


def against_jfr(plan: Plan, file: Path, pairs: list[tuple[str, str, float]]) -> Rows:
    for ours, theirs, least in pairs:
        their_words = [*theirs.split(), file, *(["x.jfr"] if theirs.startswith("scrub") else [])]
        yield speed_row(f"`{ours}`, {megabytes(file.stat().st_size)}", [JFRTUI, *ours.split(), file],
                        f"`jfr {theirs}`", [jdks.newest().tool("jfr"), *their_words],
                        plan.rounds(3, 7), least)


def commands(plan: Plan) -> Rows:
    """Wall time against the JDK's jfr and JMC's parser"""
    scrub = "scrub --exclude-events jdk.SystemProcess"
    yield from against_jfr(plan, recording(200), [
        ("summary", "summary", 4), ("view exceptions", "view exception-by-site", 10),
        ("view methods", "view hot-methods", 0), ("share -o x.jfr", scrub, 5)])
    # jfr needs minutes to print 200 MB.
    yield from against_jfr(plan, recording(2), [
        ("summary", "summary", 10), ("metadata", "metadata", 10), ("print", "print", 10),
        ("print --json", "print --json", 10), ("view exceptions", "view exception-by-site", 10),
        ("view deopts", "view deoptimizations-by-site", 10), ("view gc", "view gc", 10),
        ("view methods", "view hot-methods", 10), ("share -o x.jfr", scrub, 10)])
    if not plan.quick:
        yield from against_jfr(Plan(True, plan.jdks), recording(20), [("print --json", "print --json", 10)])

    ours = usage([JFRTUI, "view", "overview", recording(200)]).wall_s
    with oracles.JmcReader() as jmc:
        start = time.perf_counter()
        jmc.counts(recording(200))
        theirs = time.perf_counter() - start
    yield Row("`view overview`, 200 MB", duration(ours), f"loading in JMC's parser {duration(theirs)}",
              f"{digits(theirs / ours)}×")


def footprint(case: str, arguments: list[object], limit_mb: int | None) -> Row:
    command = [JFRTUI, *arguments]
    peak = peak_private_bytes(command)
    target = verdict(f"< {limit_mb} MB", peak < limit_mb * 1e6) if limit_mb else ""
    return Row(case, f"{duration(usage(command).wall_s)}, {megabytes(peak)}", target=target)


def memory(plan: Plan) -> Rows:
    """Wall time and private memory of every command on 200 MB"""
    file = recording(200)
    for command in ("summary", *(f"view {name}" for name in VIEWS), "print --json --stack-depth 1",
                    *(f"export --format {name} -o x.out" for name in ("html", "collapsed", "trace"))):
        yield footprint(f"`{command.removesuffix(' -o x.out')}`", [*command.split(), file], 100)
    yield footprint("`diff` with itself", ["diff", file, file], None)
    yield footprint("`repair`", ["repair", file, "-o", "x.jfr"], 150)
    yield footprint("`share -o x.jfr`", ["share", file, "-o", "x.jfr"], 150)
    yield footprint("`share -o x.zip`", ["share", file, "-o", "x.zip"], 150)
    for tool, suffix in ("lz4", "lz4"), ("gzip", "gz"):

        def compress(folder: Path, tool: str = tool) -> None:
            process.run(["sh", "-c", f'{tool} -c "$0" > "$1"', file, folder / "big"])

        packed = cached(f"recording-{suffix}", file, compress) / "big"
        yield footprint(f"`view exceptions`, {tool}", ["view", "exceptions", packed], 100)

    with open("tenfold.jfr", "wb") as tenfold:
        for _ in range(10):
            with open(file, "rb") as part:
                shutil.copyfileobj(part, tenfold)
    trials = {str(path): wall([JFRTUI, "view", "exceptions", path]) for path in (file, "tenfold.jfr")}
    once, ten = (statistics.median(samples) for samples in in_turns(trials, 3).values())
    row = footprint("`view exceptions`, the file ten times over", ["view", "exceptions", "tenfold.jfr"], 100)
    Path("tenfold.jfr").unlink()
    yield row._replace(others=f"once {duration(once)}", ratio=f"{ten / once:.1f}×")
