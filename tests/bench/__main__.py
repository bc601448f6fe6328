import argparse
import os
import platform
import re
import tempfile
from pathlib import Path

from support import jdks

from . import __doc__ as description
from . import agent, attach, commands, library, screens, server
from .measure import Plan

GROUPS = {
    group.__name__: group
    for group in (agent.hello, agent.startup, agent.exceptions, server.server, server.profile,
                  attach.attach, agent.modes, agent.depth, agent.scaling, commands.commands,
                  commands.memory, screens.screens, library.writer)
}


def machine() -> str:
    model = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return f"{model[0]}, {os.cpu_count()} cores, {memory / 2**30:.0f} GiB, Linux {platform.release()}"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="./dev bench", description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP",
                        help="\n".join(f"{name:11} {group.__doc__}" for name, group in GROUPS.items()))
    parser.add_argument("--quick", action="store_true", help="fewer rounds and cases")
    flags = parser.parse_args()
    if unknown := set(flags.groups) - set(GROUPS):
        parser.error(f"unknown group {unknown.pop()}; choose from {', '.join(GROUPS)}")

    found = jdks.found()
    versions = found if "JFRTUI_JDKS" in os.environ else [v for v in (17, 25) if v in found] or [max(found)]
    plan = Plan(flags.quick, [found[v] for v in versions])
    print(f"{machine()}; load {os.getloadavg()[0]:.1f} before the run.")
    with tempfile.TemporaryDirectory(prefix="jfrtui-bench-") as scratch:
        os.chdir(scratch)
        for name in flags.groups or GROUPS:
            command = f"./dev bench {'--quick ' if flags.quick else ''}{name}"
            print(f"\n## {GROUPS[name].__doc__}\n\n`{command}`\n")
            print("| Case | jfrtui | Compared with | Ratio | Target |\n|---|---|---|---|---|")
            for row in GROUPS[name](plan):
                print("|", " | ".join(row), "|", flush=True)


main()
