"""Records Spring Boot's start-up, and draws docs/screenshot.svg from the viewer's real screen."""

import os
import tempfile
from pathlib import Path

from support import jdks, product, programs
from support.cache import ROOT

from . import picture
from .tmux import viewer

SIZE = (120, 32)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        product.record(jdks.newest(), programs.spring_boot(), file="shop.jfr")
        with viewer("shop.jfr", size=SIZE) as screen:
            screen.type("2LL LLh ")
            screen.expect(r" s - [\d.]+ s ─", "main spent", "at the cursor")
            capture = screen.text(colours=True)
    Path(ROOT, "docs/screenshot.svg").write_text(picture.svg(capture, SIZE))


if __name__ == "__main__":
    main()
