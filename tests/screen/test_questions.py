"""The five questions of docs/viewer.md, each answered within five keys."""

import re
from pathlib import Path

from support import programs
from support.product import jfrtui
from support.scripted import Script

from .tmux import viewer

SOURCE = (programs.PROGRAMS / "Bookshop.java").read_text().splitlines()


def line_of(text: str) -> int:
    return next(number for number, line in enumerate(SOURCE, 1) if text in line)


def test_which_line_of_my_code_throws_most(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.press("3")
        screen.expect(rf"^> +200 .*NumberFormatException .*Order\.parse:{line_of('throws most')} ",
                      "Integer.parseInt")


def test_class_loader_probing_is_not_the_answer() -> None:
    script = Script().throw("java.lang.ClassNotFoundException", "java.lang.ClassLoader.loadClass:1", 9)
    script.throw("java.lang.IllegalStateException", "com.shop.Cart.total:50", 2)
    with viewer(script.write()) as screen:
        screen.press("3")
        screen.expect(r"^ +9 .*probing", r"^> +2 .*Cart\.total:50")


def test_what_happened_in_a_range_that_is_dragged(shop: Path) -> None:
    with viewer(shop, size=(100, 30)) as screen:
        screen.press("2")
        axis = screen.expect(r"/col .*▏.*▏.*▏").splitlines()[2]
        _, first, second, *_ = re.finditer(r"▏([\d.]+) s", axis)
        screen.mouse(0, first.start(), 6)
        screen.mouse(32, second.start() - 1, 6)
        screen.expect(rf"─ {first[1]}0* s - {second[1]}0* s ─", "main spent", "└─+.")


def test_what_happened_in_a_range_that_is_typed(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.press("2", "r")
        screen.type("1.2-1.6\r")
        screen.expect(r"─ 1\.20* s - 1\.60* s ─", "main spent 400 ms")


def test_which_method_keeps_deoptimizing_and_why(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.expect("Router.match lost its compiled code")
        screen.press("4")
        screen.expect(r"^> .*Router\.match.* unstable_if", "branch")


def test_how_deep_the_stack_got_and_through_what(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.press("5")
        screen.expect(r"^> .*5,00\d +main", r"│ .*Parser\.expr", r"│ .*Parser\.term", r"x 2,(499|500)")


def test_who_stalled_the_jvm(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.press("6")
        screen.expect(r"^> .*indexer", r"Index\.checksum", "UseCountedLoopSafepoints")


def test_a_finding_leads_to_its_evidence_and_back(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.type("/Router\r\r")
        screen.expect(r"\[4 Deopts\]", r"^> .*Router\.match")
        screen.press("Escape")
        screen.expect(r"\[1 Overview\]")


def test_a_pipe_gets_the_overview(shop: Path) -> None:
    printed = jfrtui(shop).stdout
    assert "indexer" in printed
    assert printed == jfrtui("view", "overview", shop).stdout
    assert "indexer" not in jfrtui(shop, "--to", "0.1s").stdout
