"""Long work in a process of its own.

Drawing a figure or parsing a large file holds Python's interpreter lock for seconds, which would
stall every other student. A separate process also gives its memory back, and may crash alone.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from softmax_lab.text import Refusal

Result = TypeVar("Result")
Report = Callable[[float], object]

_PLACES = threading.BoundedSemaphore(2)


def unreported(_share: float) -> None:
    """For callers that show no progress."""


def run(work: Callable[..., Result], *arguments: Any, report: Report) -> Result:
    """Call `work(*arguments, report=…)` elsewhere. If `report` raises, the work is stopped."""
    while not _PLACES.acquire(timeout=0.5):
        report(0.0)
    try:
        with subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[1],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as process:
            try:
                return _converse(process, (work, arguments), report)
            finally:
                process.kill()
    finally:
        _PLACES.release()


def _converse(process: subprocess.Popen[bytes], job: object, report: Report) -> Any:
    assert process.stdin and process.stdout
    try:
        pickle.dump(job, process.stdin)
        process.stdin.close()
        while (message := pickle.load(process.stdout))[0] == "progress":
            report(message[1])
    except (EOFError, BrokenPipeError):
        raise Refusal("page.errand_failed") from None
    if message[0] == "refusal":
        raise message[1]
    return message[1]


def _serve() -> None:
    def tell(*message: object) -> None:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    if sys.platform != "win32":
        os.nice(10)
    work, arguments = pickle.load(sys.stdin.buffer)
    try:
        tell("result", work(*arguments, report=lambda share: tell("progress", share)))
    except Refusal as refusal:
        tell("refusal", refusal)


if __name__ == "__main__":
    _serve()
