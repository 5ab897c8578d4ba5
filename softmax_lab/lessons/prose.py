"""A lesson's Markdown: a prediction, some steps, and a challenge with its hints."""

import inspect
import math
import pkgutil
import re
from dataclasses import dataclass
from functools import cache

from softmax_lab.lessons.facts import Facts
from softmax_lab.text import CONTENT

FIELD = re.compile(r"\{\{(\w+)\}\}")
OPTION = re.compile(r"^- \[([ x])\] (.+?) \| (.+)\n?", re.MULTILINE)
CODE = re.compile(r"^@code (\S+)$", re.MULTILINE)
CHART = "@chart sigmoid"


@dataclass(frozen=True)
class Option:
    right: bool
    answer: str
    remark: str


@dataclass(frozen=True)
class Section:
    heading: str
    body: str
    chart: bool


@dataclass(frozen=True)
class Prose:
    title: str
    sections: tuple[Section, ...]  # the first is the prediction, and the last the challenge
    options: tuple[Option, ...]
    hints: dict[str, str]


def _split(markdown: str, level: int) -> tuple[str, list[tuple[str, str]]]:
    """What stands before the headings of this level, and each heading with its text."""
    before, *parts = re.split(rf"^{'#' * level} (.+)\n", markdown, flags=re.MULTILINE)
    return before, [
        (head, body.strip()) for head, body in zip(parts[::2], parts[1::2], strict=True)
    ]


def _listing(found: re.Match[str]) -> str:
    return f"```python\n{inspect.getsource(pkgutil.resolve_name(found[1]))}```"


@cache
def prose(name: str, language: str) -> Prose:
    markdown = (CONTENT / language / "lessons" / f"{name}.md").read_text("utf-8")
    options = tuple(Option(mark == "x", *words) for mark, *words in OPTION.findall(markdown))
    lesson, hints = _split(OPTION.sub("", markdown), 3)
    title, parts = _split(lesson, 2)
    sections = tuple(
        Section(heading, CODE.sub(_listing, body.replace(CHART, "")), CHART in body)
        for heading, body in parts
    )
    return Prose(title.strip("# \n"), sections, options, dict(hints))


def _typeset(value: float) -> str:
    if not math.isfinite(value):
        return r"\infty" if value > 0 else r"-\infty" if value < 0 else "?"
    written = f"{value:.0f}" if 100 <= abs(value) < 1e6 else f"{value:.3g}"
    mantissa, _, exponent = written.partition("e")
    return rf"{mantissa}\times10^{{{int(exponent)}}}" if exponent else mantissa


def filled(markdown: str, facts: Facts | None) -> str:
    """Put the figure's numbers into the {{fields}}, which stand inside formulas."""

    def value(found: re.Match[str]) -> str:
        return "{" + (_typeset(float(facts[found[1]])) if facts else r"\ldots") + "}"

    return FIELD.sub(value, markdown)
