from pathlib import Path

import pytest
from support import jdks, product, programs


@pytest.fixture(scope="session")
def shop(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A recording of Bookshop, whose source says what is in it."""
    file = tmp_path_factory.mktemp("recorded") / "shop.jfr"
    flags = ["-XX:+UseSerialGC", "-Xbatch", "-Xss8m"]
    return product.record(jdks.newest(), programs.program("Bookshop"), flags=flags, file=file).file
