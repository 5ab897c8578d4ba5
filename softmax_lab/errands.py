"""Work in other processes, which do not compete for the server's interpreter lock.

A long errand, such as a figure or a large file, gets a new process, which gives its memory back
and may crash alone. Short ones, such as ordinary runs, share a few standing processes.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from softmax_lab.text import Refusal

Result = TypeVar("Result")
Report = Callable[[float], object]

STANDING = 2
LOAD_SCIPY_AFTER_SECONDS = 4.0
LONG_AT_ONCE = threading.BoundedSemaphore(2)


def unreported(_share: float) -> None:
    """For callers that show no progress."""


class _Process:
    def __init__(self, *flags: str) -> None:
        self.child = subprocess.Popen(
            [sys.executable, "-m", __name__, *flags],
            cwd=Path(__file__).parents[1],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl+C is for the server; this one ends with its input
        )

    def call(
        self, work: Callable[..., Result], arguments: tuple[Any, ...], report: Report
    ) -> Result:
        assert self.child.stdin and self.child.stdout
        try:
            pickle.dump((work, arguments), self.child.stdin)
            self.child.stdin.flush()
            while (message := pickle.load(self.child.stdout))[0] == "progress":
                report(message[1])
        except (EOFError, OSError, pickle.UnpicklingError):
            self.child.kill()
            self.child.wait()
            raise Refusal("page.errand_failed") from None
        if message[0] == "refusal":
            raise message[1]
        return message[1]


def run(work: Callable[..., Result], *arguments: Any, report: Report) -> Result:
    """Call `work(*arguments, report=…)` elsewhere. If `report` raises, the work is stopped."""
    while not LONG_AT_ONCE.acquire(timeout=0.5):
        report(0.0)
    try:
        process = _Process()
        with process.child:
            try:
                return process.call(work, arguments, report)
            finally:
                process.child.kill()
    finally:
        LONG_AT_ONCE.release()


@cache
def standing() -> queue.LifoQueue[_Process]:
    """The idle processes, started at the first call. The last one used has the warmest caches."""
    idle: queue.LifoQueue[_Process] = queue.LifoQueue()
    for _ in range(STANDING):
        idle.put(_Process("--standing"))
    return idle


def run_short(work: Callable[..., Result], *arguments: Any) -> Result:
    process = standing().get()
    try:
        if process.child.poll() is not None:
            process = _Process("--standing")
        return process.call(work, arguments, unreported)
    finally:
        standing().put(process)


def _serve() -> None:
    def tell(*message: object) -> None:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    if "--standing" in sys.argv:
        # SciPy is slow to load. Neither the first picture nor a later click should wait for it.
        import_module("softmax_lab.stage.lane")
        loader = threading.Timer(LOAD_SCIPY_AFTER_SECONDS, import_module, ["scipy.optimize"])
        loader.daemon = True
        loader.start()
    elif sys.platform != "win32":
        os.nice(10)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        work, arguments = pickle.load(sys.stdin.buffer)
        try:
            tell("result", work(*arguments, report=lambda share: tell("progress", share)))
        except Refusal as refusal:
            tell("refusal", refusal)


if __name__ == "__main__":
    _serve()
