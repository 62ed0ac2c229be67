"""Plans altered copies of the labelled pages, for kinds of page that the corpus has too few of."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from labels import Labels, weigh
from numpy.typing import NDArray

# The share of pages that get each kind of copy, and what a copy counts for beside a real page.
SMALL, FOREIGN, UNNAMED = 0.8, 0.3, 0.25
WEIGHT = 0.4


@dataclass(frozen=True)
class Copy:
    page: int
    blocks: list[int]
    labels: Labels
    foreign: bool
    unnamed: bool


def cut_down(labels: Labels, random: np.random.Generator) -> NDArray[np.int64]:
    """A few wanted blocks, with a little of the page's frame or with none."""
    wanted = np.flatnonzero(labels.targets > 0.8)
    start = 1 if random.random() < 0.5 else random.integers(len(wanted))
    body = np.union1d(wanted[:1], wanted[start : start + int(2 ** random.uniform(0, 4.5))])
    if random.random() < 0.35:
        return body
    unwanted = np.flatnonzero((labels.targets < 0.2) & (labels.weights > 0))
    above, below = unwanted[unwanted < wanted[0]], unwanted[unwanted > wanted[-1]]
    return np.union1d(body, np.concatenate([above[: random.integers(8)], below[::-1][: random.integers(5)]]))


def plan(page: int, labels: Labels, random: np.random.Generator) -> Iterator[Copy]:
    if not labels.weights.any() or not (labels.targets > 0.8).any():
        return
    if random.random() < SMALL:
        blocks = cut_down(labels, random)
        targets, sizes = labels.targets[blocks], labels.sizes[blocks]
        small = Labels(targets, weigh(targets, sizes), sizes)
        yield Copy(page, blocks.tolist(), small, random.random() < FOREIGN, random.random() < UNNAMED)
    if random.random() < FOREIGN:
        whole = Labels(labels.targets, labels.weights * WEIGHT, labels.sizes)
        yield Copy(page, list(range(len(labels.sizes))), whole, True, random.random() < UNNAMED)
