"""Fixtures for every pytest file. docs/development.md shows how to use them."""

from collections.abc import Iterator
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support import jdks, oracles, product  # noqa: E402


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Runs a test that takes `jdk` on each JDK, and one that takes `collector` under each."""
    if "jdk" in metafunc.fixturenames:
        mark = metafunc.definition.get_closest_marker("jdks")
        versions = mark.args if mark and mark.args else jdks.VERSIONS
        since = mark.kwargs.get("since", 0) if mark else 0
        chosen = [version for version in versions if version >= since]
        metafunc.parametrize("jdk", chosen, ids="jdk{}".format, indirect=True, scope="session")
    if "collector" in metafunc.fixturenames:
        metafunc.parametrize("collector", jdks.COLLECTORS, indirect=True)


@pytest.fixture(scope="session")
def jdk(request: pytest.FixtureRequest) -> jdks.Jdk:
    if request.param not in jdks.found():
        pytest.skip(f"JDK {request.param} was not found")
    return jdks.found()[request.param]


@pytest.fixture
def collector(request: pytest.FixtureRequest, jdk: jdks.Jdk) -> list[str]:
    """The JVM flags that choose the collector."""
    if not jdk.has_collector(request.param):
        pytest.skip(f"JDK {jdk.version} has no {request.param} collector")
    return jdk.collector_flags(request.param)


@pytest.fixture(scope="session")
def oracle() -> Iterator[oracles.JdkReader]:
    with oracles.JdkReader(jdks.newest()) as reader:
        yield reader


@pytest.fixture(scope="session")
def jmc() -> Iterator[oracles.JmcReader]:
    with oracles.JmcReader() as reader:
        yield reader


@pytest.fixture(scope="session")
def recordings() -> Path:
    """The folder of other producers' recordings."""
    if product.RECORDINGS is None:
        pytest.skip("JFRTUI_RECORDINGS is not set")
    return product.RECORDINGS


@pytest.fixture(autouse=True)
def scratch_directory(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Whatever a test or its JVMs write without a path lands in the test's own folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JAVA_TOOL_OPTIONS", raising=False)
