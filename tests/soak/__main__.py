import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from support import jdks, oracles

from . import __doc__ as description
from .round import Round


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev soak", description=description)
    parser.add_argument("--minutes", type=float, default=60, help="in all (default: 60)")
    parser.add_argument("--seconds", type=float, help="of one round (default: one for each pair of "
                        "JDK and collector, but at least 10)")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="of the first round")
    flags = parser.parse_args()

    # Neighbouring seeds differ in their JDK, so that a short soak sees all five.
    pairs = [(jdk, name) for name in ("G1", "Z", "Parallel", "Serial", "Shenandoah")
             for jdk in jdks.found().values() if jdk.has_collector(name)]
    seconds = flags.seconds or max(10, flags.minutes * 60 / len(pairs))
    count = max(1, round(flags.minutes * 60 / seconds))
    failed = 0
    with oracles.JdkReader(jdks.newest()) as oracle, oracles.JmcReader() as jmc:
        for seed in range(flags.seed, flags.seed + count):
            folder = Path(tempfile.mkdtemp(prefix=f"jfrtui-soak-{seed}-"))
            jdk, collector = pairs[seed % len(pairs)]
            trial = Round(jdk, collector, seed, folder)
            print(f"seed {seed}: {trial}", flush=True)
            try:
                print(f"  passed {seconds:.0f} s: {trial.run(seconds, oracle, jmc)}", flush=True)
                shutil.rmtree(folder)
            except (AssertionError, TimeoutError, subprocess.TimeoutExpired) as fault:
                failed += 1
                print(f"  FAILED; its files are in {folder}\n{fault}", flush=True)
    print(f"soak: {count - failed} passed, {failed} failed")
    return 1 if failed else 0


sys.exit(main())
