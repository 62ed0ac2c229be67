"""Fits a whole model to some of the pages: token weights, then the first forest, then the second.

Each step learns from what the step before it says of sites that it has not seen, as it will be in use.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import lightgbm
import linear
import numpy as np
from corpus import Page
from labels import Floats, label
from model import KIND_SLOTS, KINDS, TOKEN_SLOTS, Model, forest
from numpy.typing import NDArray
from reader import Blocks, Reader, whole

SEED = 1
# Lighter blocks are sampled, and those that are drawn stand for the rest.
LEAST_WEIGHT = 0.02
TREES: dict[str, Any] = {
    "objective": "cross_entropy",
    "max_bin": 63,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 100,
    "lambda_l2": 1.0,
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
FIRST: dict[str, Any] = {"num_iterations": 150, "num_leaves": 32, "learning_rate": 0.1}
SECOND: dict[str, Any] = {"num_iterations": 150, "num_leaves": 32, "learning_rate": 0.04}
PENALTY = {"wording": 0.5, "markup": 2.0, "kind": 5.0}
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Examples:
    """A sample of the corpus's blocks, in order, as columns."""

    page: NDArray[np.int64]
    block: NDArray[np.int64]
    target: Floats
    weight: Floats

    def blocks(self, chosen: Mask) -> Blocks:
        pages, starts = np.unique(self.page[chosen], return_index=True)
        runs = np.split(self.block[chosen], starts[1:])
        return [(int(page), run.tolist()) for page, run in zip(pages, runs, strict=True)]


def draw(labelled: list[tuple[Floats, Floats]]) -> Examples:
    columns = []
    for number, (targets, weights) in enumerate(labelled):
        drawn = np.flatnonzero(np.random.default_rng([SEED, number]).random(len(weights)) * LEAST_WEIGHT < weights)
        columns.append((np.full(len(drawn), number), drawn, targets[drawn], np.maximum(weights[drawn], LEAST_WEIGHT)))
    return Examples(*map(np.concatenate, zip(*columns, strict=True)))


def boost(rows: NDArray[np.void], width: int, targets: Floats, weights: Floats, settings: dict[str, Any]) -> bytes:
    """Fit trees that correct the rows' odds."""
    data = lightgbm.Dataset(
        rows["features"][:, :width].astype(np.float32), targets, weight=weights, init_score=rows["odds"]
    )
    return forest(lightgbm.train(TREES | settings, data).dump_model(), settings["num_leaves"])


class Trainer:
    def __init__(self, reader: Reader, pages: list[Page]) -> None:
        self.reader = reader
        numbers = range(len(pages))
        self.examples = draw([label(page, texts) for page, texts in zip(pages, reader.texts(numbers), strict=True)])
        self.page_sites = np.unique([page.site for page in pages], return_inverse=True)[1]
        self.page_folds = np.array([page.fold for page in pages])
        self.page_kinds = np.array([KINDS.index(page.type) if page.type in KINDS else -1 for page in pages])
        self.folds = self.page_folds[self.examples.page]
        every = self.examples.blocks(self.folds >= 0)
        self.terms = {want: reader.terms(want, every, TOKEN_SLOTS) for want in ("wording", "markup")}
        self.kind_terms = reader.terms("kind", whole(numbers), KIND_SLOTS)
        self.lexicons: dict[frozenset[int], Model] = {}

    def lexicon(self, folds: frozenset[int]) -> Model:
        """A model with token weights and no trees."""
        if folds not in self.lexicons:
            chosen, examples = np.isin(self.folds, list(folds)), self.examples
            given = examples.target[chosen, None], examples.weight[chosen], self.page_sites[examples.page[chosen]]
            wording, markup = (linear.fit(terms[chosen], *given, PENALTY[want]) for want, terms in self.terms.items())
            typed = np.isin(self.page_folds, list(folds)) & (self.page_kinds >= 0)
            targets = np.eye(len(KINDS))[self.page_kinds[typed]]
            ones, sites = np.ones(len(targets)), self.page_sites[typed]
            kinds = linear.fit(self.kind_terms[typed], targets, ones, sites, PENALTY["kind"])
            self.lexicons[folds] = Model(wording + markup, kinds)
        return self.lexicons[folds]

    def rows(self, models: dict[int, Model]) -> tuple[NDArray[np.void], NDArray[np.int64]]:
        """Measure each fold's examples with that fold's model. Return the rows, and the example of each."""
        rows = [self.reader.rows(self.examples.blocks(self.folds == fold), models[fold].to_bytes()) for fold in models]
        return np.concatenate(rows), np.concatenate([np.flatnonzero(self.folds == fold) for fold in models])

    def fit(self, folds: frozenset[int]) -> Model:
        """Nothing of any other fold goes into the result."""
        lexicons = {fold: self.lexicon(folds - {fold}) for fold in sorted(folds)}
        rows, numbers = self.rows(lexicons)
        targets, weights = self.examples.target[numbers], self.examples.weight[numbers]

        def first(chosen: frozenset[int]) -> bytes:
            used = np.isin(self.folds[numbers], list(chosen))
            return boost(rows[used], int(rows["width"].min()), targets[used], weights[used], FIRST)

        inner = {fold: replace(model, first=first(folds - {fold})) for fold, model in lexicons.items()}
        outer = replace(self.lexicon(folds), first=first(folds))
        rows, _ = self.rows(inner)
        width = int(rows["width"].max())
        hopeful = rows["width"] == width
        return replace(outer, second=boost(rows[hopeful], width, targets[hopeful], weights[hopeful], SECOND))
