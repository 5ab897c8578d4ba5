"""The run as a GIF, on the stage's logarithmic clock."""

import io

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from softmax_lab.errands import Report
from softmax_lab.experiment import Experiment
from softmax_lab.export.picture import picture_of
from softmax_lab.text import Text

FRAMES = 40
FRAME_MS = 140
SWINGING_FRAME_MS = 380  # a run that swings must not flash more than three times a second
LAST_FRAME_MS = 2000


def gif(experiment: Experiment, text: Text, report: Report) -> bytes:
    run = experiment.run
    steps = np.unique(np.geomspace(1, run.steps + 1, FRAMES).round().astype(int) - 1).tolist()
    frames = []
    with picture_of(experiment, text, grid=220, dpi=75) as picture:
        canvas = FigureCanvasAgg(picture.figure)
        for step in steps:
            picture.show(step)
            canvas.draw()  # type: ignore[no-untyped-call]
            pixels = Image.fromarray(np.asarray(canvas.buffer_rgba()))  # type: ignore[no-untyped-call]
            frames.append(pixels.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE))
            report(len(frames) / len(steps))
    steady = run.options.optimizer == "gradient" and run.options.alpha <= run.safe_step
    durations = [FRAME_MS if steady else SWINGING_FRAME_MS] * (len(frames) - 1) + [LAST_FRAME_MS]
    file = io.BytesIO()
    first, *rest = frames
    duration = durations if rest else LAST_FRAME_MS
    first.save(file, "GIF", save_all=True, append_images=rest, duration=duration, loop=0)
    return file.getvalue()
