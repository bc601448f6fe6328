"""The manual says what the program does."""

import re
import shutil

import pytest
from support import jdks, process, product, programs
from support.cache import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands(page):
    """The lines of its `sh` blocks that run jfrtui or java. Attaching has tests of its own."""
    blocks = re.findall(r"^```(?:sh|bash)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [line for line in lines if re.match(r"(\S*/)?(jfrtui|java) ", line) and "--pid" not in line]


@pytest.fixture(scope="module")
def workplace(tmp_path_factory):
    """The files that the examples name."""
    folder = tmp_path_factory.mktemp("manual")
    jdk = jdks.newest()
    process.run([jdk.tool("jar"), "cfe", folder / "app.jar", "Deopts", "-C", programs.classes("Deopts"), "."])
    recorded = product.record(jdk, programs.program("Troubled", "throw", 2), file=folder / "app.jfr")
    for name in "recording", "before", "after":
        shutil.copy(recorded.file, folder / f"{name}.jfr")
    return folder


@pytest.mark.parametrize("command", dict.fromkeys(line for page in PAGES for line in commands(page)))
def test_example_runs(command, workplace):
    shutil.copytree(workplace, ".", dirs_exist_ok=True)
    command = re.sub(r"(?<=-agentpath:)\S*libjfrtui-agent.so", str(product.AGENT), command)
    command = re.sub(r"^\S*jfrtui ", f"{product.JFRTUI} ", command).replace("your-monitor", "cat")
    path = f"PATH={jdks.newest().home}/bin:$PATH"
    process.run(["bash", "-o", "pipefail", "-c", f"{path}; {command}"], status=0)


def test_the_table_of_options_is_the_programs():
    help_text = product.jfrtui("record", "--help").stdout.partition("-o, ")[2]
    rows = re.findall(r"--(\w+=\S+) +(.*?)(?: \[(.*)\])?$", help_text.partition("\n\n")[0], re.MULTILINE)
    table = "\n".join(
        "| `{}` | {} | {} |".format(option.replace("|", "\\|"), default and f"`{default}`", meaning)
        for option, meaning, default in rows)
    assert len(rows) > 10 and f"|---|\n{table}\n\n" in (ROOT / "docs/recording.md").read_text(), table


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
