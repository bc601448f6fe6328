"""No sequence of keys, clicks and sizes may break the viewer. `./dev sanitize` runs this under ASan."""

import random
from pathlib import Path

import pytest
from support.product import RECORDINGS

from .tmux import Terminal, viewer

KEYS = [*"hjkl" * 4, *"\r" * 6, *"12345678" * 2, *"HLgGJK\t\x7f\x7f\x7f\x06\x02nN  ++-0bsSaecv?",
        "\x1b[Z", "\x1bOA", "\x1bOB"]
TYPED = ["/a\r", "/java\r", "/本\r", "/\r", "f\x15e\r", "f\x15\r", "f\x15zzz\r", "t\r", "t\x1bOB\r",
         "tmain\r", "r0.1-0.5\r", "r-1s\r", "r\r", "r5-2\r", "r99999999999999999999\r", "rx\r",
         "w\x15screen.txt\r"]
SIZES = [(80, 24), (200, 50), (1, 1), (9, 4), (30, 8), (500, 3), (20, 120), (131, 43)]
SCREENS = ["Overview", "Timeline", "Exceptions", "Deopts", "Depth", "Pauses", "Flame", "Events"]
FOREIGN = sorted(path.name for path in RECORDINGS.glob("*.jfr*") if path.suffix != ".counts") if RECORDINGS else []


def random_input(dice: random.Random, size: tuple[int, int]) -> str:
    kind = dice.random()
    if kind < 0.15:
        button = dice.choice([0, 0, 0, 32, 64, 65, 2])
        # Not on the bottom line, where a click can quit.
        return f"\x1b[<{button};{dice.randint(0, size[0] + 1)};{dice.randint(0, min(size[1] - 1, 40))}M"
    return dice.choice(TYPED if kind < 0.22 else KEYS)


def save_screen(screen: Terminal, name: str) -> str:
    """Saving waits for the screen's rows, and for all the keys before it."""
    screen.type(f"w\x15{name}\r")
    screen.expect(f"Saved {name}")
    return Path(name).read_text()


def torment(file: Path, seed: int, rounds: int) -> None:
    dice = random.Random(seed)
    with viewer(file) as screen:
        for round_number in range(rounds):
            size = dice.choice(SIZES)
            screen.resize(*size)
            keys = "".join(random_input(dice, size) for _ in range(60))
            # Enter ends a prompt and 1 closes the help, whichever is open.
            screen.type(f"{keys}\x15\r\x15\r11w\x15round-{round_number}\r")
            screen.wait_for(lambda _: Path(f"round-{round_number}").exists(), f"round {round_number}")
        screen.resize(80, 24)
        screen.press("q")
        assert screen.status() == 0


@pytest.mark.parametrize("seed", range(2))
def test_random_keys_on_our_recording(shop: Path, seed: int) -> None:
    torment(shop, seed, rounds=20)


@pytest.mark.parametrize("name", ["jmc-jdk21.jfr", "grafana-dd-trace-java.jfr.gz", "jmc-7u40.jfr"])
def test_random_keys_on_other_producers(recordings: Path, name: str) -> None:
    torment(recordings / name, 7, rounds=10)


@pytest.mark.parametrize("name", FOREIGN or ["none"])
def test_every_screen_opens(recordings: Path, name: str) -> None:
    with viewer(recordings / name) as screen:
        for number, title in enumerate(SCREENS, 1):
            screen.press(str(number))
            lines = save_screen(screen, title).splitlines()
            assert f"[{number} {title}]" in lines[1]
            assert "".join(lines[2:]).strip(), f"{title} is blank"
        screen.press("Enter")
        screen.expect(r"Event 1 of \d")
        screen.press("q")
        assert screen.status() == 0
