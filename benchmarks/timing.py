"""Timing side by side, and one line for each result."""

import statistics
import time
from collections.abc import Callable


def side_by_side(*works: Callable[[], object], rounds: int = 9) -> list[float]:
    """Median seconds. The works take turns, so that a slow spell of the machine hits them all."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, own in zip(works, times, strict=True):
            began = time.perf_counter()
            work()
            own.append(time.perf_counter() - began)
    return [statistics.median(own[1:]) for own in times]


def report(
    name: str, ratio: float, detail: str, least: float | None = None, most: float | None = None
) -> None:
    target = ""
    if least is not None:
        target = f"≥ {least:g} {'met' if ratio >= least else 'MISSED'}"
    elif most is not None:
        target = f"≤ {most:g} {'met' if ratio <= most else 'MISSED'}"
    print(f"  {name:<58}{ratio:7.2f}  {target:<14}{detail}", flush=True)


def against(ours: float, theirs: float) -> str:
    return f"{1000 * ours:.4g} ms against {1000 * theirs:.4g} ms"
