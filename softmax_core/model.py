"""Softmax regression: scores, probabilities, the log-likelihood and its derivatives.

With n points, k classes and m features (the first is the constant 1):

    features       (m, n)   column i is the point x_i
    weights        (k, m)   row j is θ_j, bias first
    scores         (k, n)   s_ij = θ_j·x_i
    probabilities  (k, n)   p_ij = exp(s_ij) / Σ_l exp(s_il)
    labels         (n,)     y_i, from 0 to k − 1
    targets        (k, n)   1[y_i = j]

Points run along the last axis, so that NumPy adds and compares whole rows at a time.
`softmax` and `log_likelihood` also take a stack of score tables, one for each step of a run.
"""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Labels = NDArray[np.intp]

CLASS_AXIS = -2


def softmax(scores: Matrix, out: Matrix | None = None, totals: Matrix | None = None) -> Matrix:
    """p_j = exp(s_j) / Σ_l exp(s_l).

    `scores` is lowered in place until each point's best
    is 0. That changes no p, and exp cannot overflow.
    """
    scores -= np.maximum.reduce(scores, CLASS_AXIS, keepdims=True)
    probabilities = np.exp(scores, out)
    probabilities /= np.add.reduce(probabilities, CLASS_AXIS, out=totals, keepdims=True)
    return probabilities


def log_likelihood(scores: Matrix, totals: Matrix, labels: Labels) -> Matrix:
    """ℓ = Σ_i ln p(y_i | x_i), from the lowered scores and the totals that `softmax` leaves.

    ln p_j = s_j − ln Σ_l exp(s_l) stays exact where p_j itself would round to 0.
    """
    *steps, _, n = scores.shape
    own_scores = scores.reshape(*steps, -1).take(labels * n + np.arange(n), axis=-1)
    own_scores -= np.log(totals[..., 0, :])
    return own_scores.sum(axis=-1)


def evaluate(weights: Matrix, features: Matrix, labels: Labels) -> tuple[Matrix, Matrix]:
    """The probabilities and the log-likelihood that these weights give."""
    scores = weights @ features
    totals = np.empty_like(scores[..., :1, :])
    probabilities = softmax(scores, totals=totals)
    return probabilities, log_likelihood(scores, totals, labels)


def gradient(features: Matrix, targets: Matrix, probabilities: Matrix) -> Matrix:
    """∂ℓ/∂θ_j = Σ_i (1[y_i = j] − p_ij) x_i.

    Each point pulls by how wrong the model is about it.
    """
    return (targets - probabilities).dot(features.T)


def curvature(features: Matrix, probabilities: Matrix) -> Matrix:
    """−∂²ℓ/∂θ_j∂θ_l = Σ_i p_ij (1[j = l] − p_il) x_i x_iᵀ, as one (k·m, k·m) matrix.

    It has no negative eigenvalue, so ℓ is concave: it has no lesser peak to get stuck on.
    """
    k, m = len(probabilities), len(features)
    weighted = (probabilities[:, None] * features).reshape(k * m, -1)
    blocks = -(weighted @ weighted.T).reshape(k, m, k, m)
    same_class = np.arange(k)
    blocks[same_class, :, same_class] += (weighted @ features.T).reshape(k, m, m)
    return blocks.reshape(k * m, k * m)
