"""The CPU that JVM flags add, on a host whose speed drifts by more than that.

The JVM with the flags and one without them run at once on the same core, so both meet the same
drift, and every core runs such a pair. Both are told of all the cores, to choose their usual
collector and threads.
"""

import os
import shutil
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import jdks, process

from .measure import Samples, spawn, wait_for_usage

CORES = sorted(os.sched_getaffinity(0))


def difference_on(core: int, commands: Sequence[process.Command], first: int) -> float:
    folders = [Path(tempfile.mkdtemp(dir=".")) for _ in commands]
    children = {i: spawn(["taskset", "-c", core, *commands[i]], folders[i]) for i in (first, 1 - first)}
    bare, flagged = (wait_for_usage(children[i], folders[i]) for i in range(2))
    for folder in folders:
        shutil.rmtree(folder)
    return flagged - bare


def differences(jdk: jdks.Jdk, flags: list[str], program: list[str], pairs: int) -> Samples:
    java = [jdk.java, f"-XX:ActiveProcessorCount={len(CORES)}"]
    commands = [[*java, *program], [*java, *flags, *program]]

    def on(core: int) -> Samples:
        return [difference_on(core, commands, turn % 2) for turn in range(-(-pairs // len(CORES)))]

    with ThreadPoolExecutor(len(CORES)) as pool:
        return [each for samples in pool.map(on, CORES) for each in samples]
