"""What the keys and the mouse do, on a recording whose contents Bookshop.java states."""

import re
from pathlib import Path

from support import jdks, process, product, programs
from support.product import summary_counts

from .tmux import command_line, terminal, viewer

ROOMY = (160, 45)


def test_a_thread_is_selected_on_every_screen_until_esc(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.type("3tcle\r")
        screen.expect("thread clerk", "^ 200 exceptions")
        screen.press("5")
        screen.expect("thread clerk", r"^> .*\d +clerk")
        screen.type("3fparse\r")
        screen.expect('thread clerk, text "parse"')
        screen.press("Escape")
        screen.expect("thread clerk *$")
        screen.press("Escape")
        screen.expect_gone("thread clerk")
        screen.expect("IllegalStateException")


def test_a_text_filter_reaches_into_stacks(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.type("3fstock.res\r")
        assert "NumberFormatException" not in screen.expect("^ 7 exceptions")


def test_a_burst_marked_on_the_timeline_selects_its_exceptions(shop: Path) -> None:
    with viewer(shop, "--thread", "clerk") as screen:
        screen.type("2 l 3")
        screen.expect(r" s - [\d.]+ s, thread clerk", "^ 0 exceptions")
        screen.type("2g G 3")
        screen.expect("^ 200 exceptions")


def test_the_timeline_zooms_and_resets(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.press("2")
        whole = re.findall(r"\S+ \S+/col", screen.expect("ms/col", "^ main ", "Whole run"))[0]
        screen.type("L" + "+" * 10)
        screen.expect("us/col")
        screen.press("0")
        screen.expect(whole, "Whole run")


def test_a_wrong_range_is_explained(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.type("rsoon\r")
        screen.expect("Write a range as")
        screen.type("r300-900ms\r")
        screen.expect(r"0\.30* s - 0\.90* s")


def test_drilling_from_a_row_to_callers_to_single_events(shop: Path) -> None:
    with viewer(shop, size=ROOMY) as screen:
        screen.type("3\r")
        screen.expect(r"Exceptions › .*NumberFormatException", r"200 +100% .*Bookshop\.takeOrders")
        screen.press("Enter")
        screen.expect("Event 1 of 200", 'Message +For input string: "order-0"')
        screen.press("G")
        screen.expect("Event 200 of 200", 'Message +For input string: "order-199"')
        screen.type("/order-123\r")
        screen.expect("Event 124 of 200")
        screen.type("\x7f\x7f\x7f")
        screen.expect(r"\[code\]")


def test_grouping_and_sorting(shop: Path) -> None:
    with viewer(shop, "--grep", "com.shop", size=ROOMY) as screen:
        screen.type("3b")
        screen.expect(r"\[site\]", "^> +200 .*forInputString")
        screen.type("sexce\r")
        screen.expect("Exception▴", r"IllegalStateException.*\n(.*\n)*.*NumberFormatException")
        screen.press("S")
        screen.expect("Exception▾", r"NumberFormatException.*\n(.*\n)*.*IllegalStateException")


def test_library_frames_fold(shop: Path) -> None:
    with viewer(shop, size=ROOMY) as screen:
        screen.press("4")
        screen.expect(r"… \d+ library frames", r"Router\.learnRoutes")
        screen.press("a")
        screen.expect_gone("library frames")


def test_the_event_browser_lists_every_event_in_any_order(shop: Path) -> None:
    count = summary_counts(shop)["jdk.ClassLoad"]
    with viewer(shop, size=ROOMY) as screen:
        screen.type("8/jdk.ClassLoad\r\r")
        screen.expect(f"Event 1 of {count:,}")
        screen.type("sloaded\r")
        screen.expect("Loaded Class▴", r"^> .* com\.shop\.Bookshop")


def test_the_flame_graph_of_another_type_zooms_and_searches(shop: Path) -> None:
    with viewer(shop, size=ROOMY) as screen:
        screen.type("7bExceptionThrow\r")
        screen.expect(r"jdk\.JavaExceptionThrow", r"Order\.parse", "interpreted")
        screen.type("/Stock.res\r\r")
        screen.expect(r"^>com\.shop\.Stock\.reserve {100}|^>com\.shop\.Stock\.reserve$", r"^ 7, ")
        screen.expect_gone(r"Order\.parse")
        screen.press("0")
        screen.expect(r"Order\.parse")
        screen.press("e")
        screen.expect("Event 1 of 7")


def test_the_mouse(shop: Path) -> None:
    with viewer(shop, size=ROOMY) as screen:
        screen.click("3 Exceptions")
        screen.expect(r"by \[code\]")
        screen.click("IllegalStateException")
        screen.expect("^> +7 ")
        screen.mouse(64, 10, 6)
        screen.expect("^> +200 ")
        screen.click("type")
        screen.expect(r"\[type\]")
        screen.click("Count")
        screen.expect("Count▾")
        screen.type("\x1b[M" + chr(32) + chr(33 + 3) + chr(33 + 1))  # the older form of report
        screen.expect(r"\[1 Overview\]")
        screen.click("q quit")
        assert screen.status() == 0


def test_the_help_fits_the_smallest_screen(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.press("?")
        screen.expect("Up k +Up", "N +Previous match", "f +Filter by text", "q +Quit")
        screen.press("q")
        screen.expect_gone("Previous match")
        screen.expect("Overview")


def test_saving_writes_the_screen_and_overwrites_nothing(shop: Path) -> None:
    with viewer(shop, size=ROOMY) as screen:
        screen.type("3w\r")
        screen.expect("Saved jfrtui-exceptions.txt")
        saved = Path("jfrtui-exceptions.txt").read_text()
        assert re.search(r"200 +java\.lang\.NumberFormatException", saved)
        assert "本屋 cafe\u0301" in saved and "\x1b" not in saved
        screen.type("4w\x15jfrtui-exceptions.txt\r")
        screen.expect("Not written")
        screen.type("3w\r")
        screen.expect("Saved jfrtui-exceptions-2.txt")
    assert Path("jfrtui-exceptions.txt").read_text() == saved


def test_sharing_writes_the_selection_without_its_messages(shop: Path) -> None:
    with viewer(shop) as screen:
        screen.type("tclerk\rx\x15part.jfr\r")
        screen.expect("Wrote part.jfr")
    assert summary_counts("part.jfr")["jdk.JavaExceptionThrow"] == 200
    assert b"order-1" in shop.read_bytes() and b"order-1" not in Path("part.jfr").read_bytes()


def test_a_screen_without_its_events_says_how_to_record_them(recordings: Path) -> None:
    with viewer(recordings / "jifa-ap-cpu-default.jfr") as screen:
        screen.press("4")
        screen.expect(r"jdk\.Deoptimization", "jfrtui\\s+record")


def test_following_a_live_recording_to_its_end() -> None:
    command = [jdks.newest().java, product.agent("live.jfr"), *programs.program("Bookshop", "live")]
    with process.start(command) as jvm:
        process.wait_until(lambda: product.jfrtui("summary", "live.jfr", status=None).returncode == 0)
        with viewer("--follow", "live.jfr") as screen:
            screen.press("3")
            jvm.send("3")
            screen.expect("• live", "^> +3 .*NumberFormatException")
            screen.press("e")
            screen.expect("Event 1 of 3")
            jvm.send("9")
            screen.expect("Event 1 of 12")
            jvm.send("5")
            assert jvm.finish() == 0
            screen.expect("• ended", "Event 1 of 17")
            screen.press("q")
            assert screen.status() == 0


def test_record_open_shows_the_recording_when_the_command_ends() -> None:
    java = [jdks.newest().java, *programs.program("Bookshop", "live")]
    with terminal("echo 4 | " + command_line("record", "--open", "--", *java)) as screen:
        screen.expect("Overview")
        screen.press("3")
        screen.expect("^> +4 .*NumberFormatException")
