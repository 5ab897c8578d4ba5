"""Does the log-likelihood have a top at all?

A point's margin over a rival class is its own score less the rival's. If some direction lowers
no margin and raises at least one, ℓ rises along it for ever. One class that can be cut off from
the rest is enough.
"""

import numpy as np

from softmax_core.model import Labels, Matrix

TOLERANCE = 1e-7  # the linear solver's, on whitened features and weights within ±1
FIRST_CONSTRAINTS = 300
ADDED_CONSTRAINTS = 200


def margins(weights: Matrix, features: Matrix, labels: Labels) -> Matrix:
    """(k, n): each point's margin over each class, which is 0 over its own."""
    scores = weights @ features
    return scores[labels, np.arange(len(labels))] - scores


def separates_all(weights: Matrix, features: Matrix, labels: Labels) -> bool:
    """Whether these weights put every point strictly on its own side, beyond rounding."""
    rounding = 1e-12 * (np.abs(weights) @ np.abs(features)).max(axis=0)
    beaten = margins(weights, features, labels) > rounding
    return bool(beaten.sum() == beaten.size - len(labels))


def is_separable(features: Matrix, labels: Labels, targets: Matrix) -> bool:
    """Maximise the sum of all margins while none is negative: a linear programme.

    Few of the n(k − 1) constraints matter, so it starts with a sample and adds those it breaks.
    """
    from scipy.optimize import Bounds, milp  # noqa: PLC0415 - slow to load, and seldom needed

    k, n = targets.shape
    total_margin = ((k * targets - 1) @ features.T)[:-1].ravel()
    pairs = np.flatnonzero(targets.ravel() == 0)
    active = pairs[:: max(1, len(pairs) // FIRST_CONSTRAINTS)]
    while True:
        rivals, points = np.divmod(active, n)
        signs = targets[:, points] - np.eye(k)[:, rivals]
        rows = np.einsum("jc,mc->cjm", signs[:-1], features[:, points]).reshape(len(active), -1)
        solution = milp(
            -total_margin / n,
            constraints=(rows, 0, np.inf),
            bounds=Bounds(-1, 1),
            options={"presolve": False},
        )
        if solution.x is None:  # pragma: no cover - zero is always feasible
            return False
        direction = np.zeros((k, len(features)))
        direction[:-1] = solution.x.reshape(k - 1, -1)
        found = margins(direction, features, labels).ravel()
        if found.max() < 100 * TOLERANCE:
            return False
        found[active] = 0
        broken = np.flatnonzero(found < -TOLERANCE)
        if len(broken) == 0:
            return True
        # The worst few, and a spread of the rest: the worst alone all crowd in one corner.
        broken = broken[np.argsort(found[broken])]
        spread = broken[:: max(1, 2 * len(broken) // ADDED_CONSTRAINTS)]
        active = np.union1d(active, np.concatenate([broken[: ADDED_CONSTRAINTS // 2], spread]))
