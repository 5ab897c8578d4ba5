"""A class on one server. The simulated students share its cores."""

import asyncio
from collections.abc import Coroutine
from typing import Any

import numpy as np

from benchmarks.page import crowd
from benchmarks.student import hog, study
from benchmarks.timing import against, report
from softmax_lab.scene import MAX_ITERATIONS, MAX_POINTS
from tests.harness import app

SECONDS = 40
CLASSROOM = ("--classroom", "--address", "127.0.0.1")


async def waits(
    port: int, students: int, beside: Coroutine[Any, Any, None] | None = None
) -> list[float]:
    other = asyncio.create_task(beside) if beside else None
    each = await asyncio.gather(*(study(port, SECONDS, seed) for seed in range(students)))
    if other:
        assert not other.done(), other.exception()
        other.cancel()
    return [wait for own in each for wait in own]


async def measure(port: int) -> None:
    alone = float(np.median(await study(port, SECONDS, seed=1000, gap=0.5)))
    largest = crowd(MAX_POINTS, 10).tuned(degree=3, iterations=MAX_ITERATIONS)
    for name, students, beside, most in (
        ("100 students", 100, None, 5),
        ("30 beside the largest run", 30, largest, None),
    ):
        found = await waits(port, students, hog(port, beside) if beside else None)
        slow, usual = np.percentile(found, [95, 50])
        detail = f"{against(slow, alone)}; median {1000 * usual:.0f} ms of {len(found):,} edits"
        report(f"{name}: 95th percentile over one's median", slow / alone, detail, most=most)


def main() -> None:
    with app(*CLASSROOM) as server:
        asyncio.run(measure(server.port))
