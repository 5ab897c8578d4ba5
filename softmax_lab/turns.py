"""Sharing one server between many students.

Threads that train at once only fight over the interpreter, so long runs wait in one
first-come queue and take short turns. Work that cannot be cut into turns has its own queue.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

TURN_SECONDS = 0.012

QUICK = ThreadPoolExecutor(1, "quick")
SLOW = ThreadPoolExecutor(1, "slow")


def take(advance: Callable[[float], object], finished: Callable[[], bool], seconds: float) -> None:
    """Queue for turns until the work is finished or the time is up."""
    deadline = time.perf_counter() + seconds
    while not finished():
        QUICK.submit(advance, TURN_SECONDS).result()
        if time.perf_counter() > deadline:
            return
