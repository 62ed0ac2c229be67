"""Fits a whole model to some of the pages: token weights, then the first forest, then the second.

Each step learns from what the step before it says of sites that it has not seen, as it will be in use.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import copies
import lightgbm
import linear
import network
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
FIRST: dict[str, Any] = {"num_iterations": 70, "num_leaves": 16, "learning_rate": 0.2}
SECOND: dict[str, Any] = {"num_iterations": 80, "num_leaves": 24, "learning_rate": 0.08}
PENALTIES = {"wording": 0.5, "markup": 2.0, "heading": 2.0}
KIND_PENALTY = 5.0
FRAME = Path(__file__).with_name("frame.html")
# How far the log-odds of a phrase in FRAME are lowered.
PHRASE_ODDS = 2.0
UNUSED = np.zeros(0), np.zeros(0)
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
    def __init__(self, tool: Path, pages: list[Page]) -> None:
        self.reader = reader = Reader(tool, [(page.path, page.url) for page in pages] + [(FRAME, "")])
        *texts, phrases = reader.texts(range(len(pages) + 1))
        labels = [label(page, blocks) for page, blocks in zip(pages, texts, strict=True)]
        # The reader's pages are the corpus's, the phrases, then the copies. A copy is in its original's fold.
        weighted, origins = [(each.targets, each.weights) for each in labels] + [UNUSED], [*range(len(pages)), 0]
        for number in (number for number, page in enumerate(pages) if "text" in page.truth):
            for copy in copies.plan(number, labels[number], np.random.default_rng([SEED, 1, number])):
                # Now and then a copy is cut into blocks in another way, and the labels no longer fit.
                fits = reader.copy(number, copy.blocks, copy.foreign, copy.unnamed) == len(copy.blocks)
                weighted.append((copy.labels.targets, copy.labels.weights) if fits else UNUSED)
                origins.append(number)
        self.examples = draw(weighted)
        self.page_sites = np.unique([page.site for page in pages], return_inverse=True)[1]
        self.page_folds = np.array([page.fold for page in pages])
        self.page_kinds = np.array([KINDS.index(page.type) if page.type in KINDS else -1 for page in pages])
        self.folds = self.page_folds[origins][self.examples.page]

        # Token weights are learned from real pages only, whose examples come first.
        self.real = self.examples.page < len(pages)
        self.terms = {want: reader.terms(want, self.examples.blocks(self.real), TOKEN_SLOTS) for want in PENALTIES}
        self.kind_terms = reader.terms("kind", whole(range(len(pages))), KIND_SLOTS)
        every = [(len(pages), list(range(len(phrases))))]
        self.phrases = {want: reader.terms(want, every, TOKEN_SLOTS) for want in ("wording", "heading")}
        self.lexicons: dict[frozenset[int], Model] = {}

    def lexicon(self, folds: frozenset[int]) -> Model:
        """A model with token weights and no trees."""
        if folds not in self.lexicons:
            chosen, examples = np.flatnonzero(np.isin(self.folds, list(folds)) & self.real), self.examples
            given = examples.target[chosen, None], examples.weight[chosen], self.page_sites[examples.page[chosen]]
            tokens = np.zeros((TOKEN_SLOTS, 1))
            for want, penalty in PENALTIES.items():
                found = linear.fit(self.terms[want][chosen], *given, penalty)
                tokens += linear.lower(found, self.phrases[want], PHRASE_ODDS) if want in self.phrases else found
            typed = np.isin(self.page_folds, list(folds)) & (self.page_kinds >= 0)
            targets = np.eye(len(KINDS))[self.page_kinds[typed]]
            ones, sites = np.ones(len(targets)), self.page_sites[typed]
            self.lexicons[folds] = Model(tokens, linear.fit(self.kind_terms[typed], targets, ones, sites, KIND_PENALTY))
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
        rows, targets, weights = rows[hopeful], targets[hopeful], weights[hopeful]
        second = boost(rows, width, targets, weights, SECOND)
        return replace(outer, second=second, network=network.fit(rows["features"][:, :width], targets, weights, SEED))
