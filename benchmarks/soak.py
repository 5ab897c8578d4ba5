"""Ten minutes of 100 seats, each taken by one student after another."""

import asyncio
import time

import numpy as np
import psutil

from benchmarks.classroom import CLASSROOM
from benchmarks.student import study
from benchmarks.timing import report
from tests.harness import app

SECONDS = 600
SEATS = 100


async def seat(port: int, number: int, end: float) -> list[list[float]]:
    random, visits = np.random.default_rng(number), []
    while (left := end - time.perf_counter()) > 5:
        stay = min(left, random.uniform(20, 120))
        visits.append(await study(port, stay, int(random.integers(1 << 30))))
    return visits


async def measure(port: int, server: psutil.Process) -> None:
    end = time.perf_counter() + SECONDS
    seats = asyncio.gather(*(seat(port, number, end) for number in range(SEATS)))
    sizes = []
    while not seats.done():
        await asyncio.sleep(SECONDS / 60)
        family = [server, *server.children(recursive=True)]
        sizes.append(sum(process.memory_info().rss for process in family) / 1e6)
    visits = [visit for own in await seats for visit in own]
    minutes = [max(sizes[first : first + 6]) for first in range(0, 60 - 5, 6)]
    print(f"  {len(visits)} students made {sum(map(len, visits)):,} edits, and none was lost")
    report("Peak memory, in GB", max(sizes) / 1000, "", most=1)
    by_minute = "MB by minute: " + " ".join(f"{size:.0f}" for size in minutes)
    report("Memory in the last minute over the fifth", minutes[-1] / minutes[4], by_minute)


def main() -> None:
    with app(*CLASSROOM) as server:
        asyncio.run(measure(server.port, psutil.Process(server.process.pid)))
