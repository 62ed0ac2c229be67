"""Fits the weights of hashed tokens by regularised logistic regression."""

from __future__ import annotations

import numpy as np
from labels import Floats
from numpy.typing import NDArray
from scipy.optimize import minimize  # type: ignore[import-untyped]
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]
from scipy.special import expit, softmax  # type: ignore[import-untyped]

# A token that fewer sites use would teach the site, not the web.
MIN_SITES = 4


def common(terms: csr_matrix, sites: NDArray[np.int64]) -> NDArray[np.int64]:
    """List the columns that enough sites use."""
    membership = csr_matrix((np.ones(len(sites), np.float32), (sites, np.arange(len(sites)))))
    return np.flatnonzero(np.bincount((membership @ terms).indices, minlength=terms.shape[1]) >= MIN_SITES)


def fit(terms: csr_matrix, targets: Floats, weights: Floats, sites: NDArray[np.int64], penalty: float) -> Floats:
    """Return a row of weights for each column of `terms`. `targets` has one column, or one for each class."""
    columns = common(terms, sites)
    used = terms[:, columns]
    # Scaling each column by its curvature lets a few steps do.
    scale = (used.power(2).T @ weights / 8 + penalty)[:, None] ** -0.5
    classes = targets.shape[1]

    def loss(flat: Floats) -> tuple[float, Floats]:
        found = flat.reshape(-1, classes) * scale
        odds = used @ found.astype(np.float32)
        if classes == 1:
            chances, errors = expit(odds), np.logaddexp(0, odds) - targets * odds
        else:
            chances = softmax(odds, axis=1)
            errors = -targets * np.log(chances + 1e-12)
        slope = used.T @ ((chances - targets) * weights[:, None]).astype(np.float32) + penalty * found
        return float((weights @ errors).sum() + penalty * (found**2).sum() / 2), (slope * scale).ravel()

    best = minimize(loss, np.zeros(len(columns) * classes), jac=True, method="L-BFGS-B", options={"maxiter": 25})
    result = np.zeros((terms.shape[1], classes))
    result[columns] = best.x.reshape(-1, classes) * scale
    return result


def lower(weights: Floats, phrases: csr_matrix, odds: float) -> Floats:
    """Lower each phrase's sum by about `odds`, through those of its tokens that have no weight yet."""
    free = phrases.multiply(weights.T == 0).tocsr()
    free.eliminate_zeros()
    steps = free.multiply(odds / np.maximum(free.power(2).sum(axis=1), 1))
    drops: Floats = np.minimum(steps.max(axis=0).toarray().T, odds / 3)
    return weights - drops
