"""Turns tmux's capture of a screen, with its colours, into SVG."""

import html
import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

WIDTH, HEIGHT, MARGIN = 9, 19, 10
BASIC = ["#000000", "#cd3131", "#0dbc79", "#c7b30a", "#2456b8", "#bc3fbc", "#11a8cd", "#e5e5e5"]
DARK, LIGHT = ("#d8dadf", "#16181d"), ("#202020", "#ffffff")
# Fonts leave seams between these, so they are drawn as rectangles: x, y, width, height in cells.
SHAPES: dict[str, tuple[float, float, float, float]] = {
    **{block: (0, 1 - n / 8, 1, n / 8) for n, block in enumerate("▁▂▃▄▅▆▇█", 1)},
    **{block: (0, 0, n / 8, 1) for n, block in enumerate("▏▎▍▌▋▊▉", 1)},
    "─": (0, 0.5, 1, 1 / HEIGHT),
}


@dataclass(frozen=True)
class Look:
    text: str | None = None
    ground: str | None = None
    bold: bool = False
    dim: bool = False
    reverse: bool = False


def palette(number: int) -> str:
    if number < 16:
        return BASIC[number % 8]
    if number >= 232:
        return "#" + f"{8 + 10 * (number - 232):02x}" * 3
    levels = ((number - 16) // step % 6 for step in (36, 6, 1))
    return "#" + "".join(f"{55 + 40 * level if level else 0:02x}" for level in levels)


def restyled(look: Look, sequence: str) -> Look:
    codes = iter(int(code or 0) for code in sequence.split(";"))
    for code in codes:
        if code == 0:
            look = Look()
        elif code in (1, 2, 7):
            look = replace(look, bold=look.bold or code == 1, dim=look.dim or code == 2,
                           reverse=look.reverse or code == 7)
        elif 30 <= code < 50:
            number = [next(codes), next(codes)][1] if code % 10 == 8 else code % 10
            colour = None if code % 10 == 9 else palette(number)
            look = replace(look, text=colour) if code < 40 else replace(look, ground=colour)
    return look


def cells(capture: str) -> Iterator[tuple[int, Look, int, str]]:
    """The line, look, column and text of each character."""
    look = Look()
    for y, line in enumerate(capture.splitlines()):
        x = 0
        for sequence, character in re.findall(r"\x1b\[([\d;]*)m|(.[\u0300-\u036f]*)", line):
            if character:
                yield y, look, x, character
                x += 2 if unicodedata.east_asian_width(character[0]) in "WF" else 1
            else:
                look = restyled(look, sequence)


def rectangle(x: float, y: float, width: float, height: float, colour: str) -> str:
    return (f'<rect x="{x * WIDTH:g}" y="{y * HEIGHT:g}" width="{width * WIDTH:g}" '
            f'height="{height * HEIGHT:g}" fill="{colour}"/>')


def svg(capture: str, size: tuple[int, int], colours: tuple[str, str] = DARK) -> str:
    parts = []
    for (y, look), group in itertools.groupby(cells(capture), lambda cell: cell[:2]):
        run = [cell[2:] for cell in group]
        text, ground = look.text or colours[0], look.ground or colours[1]
        if look.reverse:
            text, ground = ground, text
        if ground != colours[1]:
            parts.append(rectangle(run[0][0], y, run[-1][0] + 1 - run[0][0], 1, ground))
        for character, same in itertools.groupby(run, lambda cell: cell[1]):
            columns = [x for x, _ in same]
            if character in SHAPES:
                _, top, width, height = SHAPES[character]
                spans = [(columns[0], len(columns))] if width == 1 else [(x, 1) for x in columns]
                parts += [rectangle(x, y + top, width * count, height, text) for x, count in spans]
        for is_word, word in itertools.groupby(run, lambda cell: cell[1] not in (" ", *SHAPES)):
            letters = list(word)
            if is_word:
                style = ' font-weight="bold"' * look.bold + ' opacity=".6"' * look.dim
                parts.append(f'<text x="{letters[0][0] * WIDTH}" y="{y * HEIGHT + 14}" fill="{text}"{style} '
                             f'textLength="{len(letters) * WIDTH}">'
                             f'{html.escape("".join(letter for _, letter in letters))}</text>')
    width, height = size[0] * WIDTH + 2 * MARGIN, size[1] * HEIGHT + 2 * MARGIN
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-size="15" '
        'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace">',
        f'<rect width="100%" height="100%" rx="8" fill="{colours[1]}"/>',
        f'<g transform="translate({MARGIN} {MARGIN})" shape-rendering="crispEdges">', *parts, "</g></svg>\n"])
