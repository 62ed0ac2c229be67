"""Talks to the Rust tool, which cuts pages into blocks and computes every feature."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

ROW = np.dtype([("odds", "<f4"), ("width", "u1"), ("features", "u1", 255)])
TERM = np.dtype([("slot", "<i4"), ("value", "<f4")])
# Page numbers, each with some of its blocks.
Blocks = Sequence[tuple[int, list[int]]]


def whole(pages: Iterable[int]) -> Blocks:
    return [(page, []) for page in pages]


class Reader:
    def __init__(self, tool: Path, pages: list[tuple[Path, str]]) -> None:
        """Each page is a file and its address."""
        process = subprocess.Popen([tool], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        self.process, self.requests, self.replies = process, process.stdin, process.stdout
        self.send([(str(path), url) for path, url in pages])

    def send(self, message: object) -> None:
        self.requests.write(json.dumps(message).encode() + b"\n")
        self.requests.flush()

    def ask(self, want: str, blocks: Blocks, weights: bytes = b"", disguise: dict[str, bool] | None = None) -> bytes:
        with tempfile.NamedTemporaryFile() as file:
            file.write(weights)
            file.flush()
            self.send({"want": want, "pages": blocks, "weights": file.name, "disguise": disguise})
            if not (length := self.replies.read(8)):
                raise SystemExit("the feature tool stopped")
            return self.replies.read(int.from_bytes(length, "little"))

    def texts(self, pages: Iterable[int]) -> list[list[tuple[str, int]]]:
        """For each page, each block's text and template."""
        return [json.loads(line) for line in self.ask("texts", whole(pages)).splitlines()]

    def copy(self, page: int, blocks: list[int], foreign: bool, unnamed: bool) -> int:
        """Add to the pages an altered copy of one, with only some of its blocks. Return how many blocks it has."""
        return len(json.loads(self.ask("texts", [(page, blocks)], disguise={"foreign": foreign, "unnamed": unnamed})))

    def markdown(self, pages: Iterable[int], weights: bytes) -> list[str | None]:
        return [json.loads(line) for line in self.ask("markdown", whole(pages), weights).splitlines()]

    def explain(self, pages: Iterable[int], weights: bytes) -> list[bytes]:
        """For each page, its blocks with their scores and fates, as JSON."""
        return self.ask("explain", whole(pages), weights).splitlines()

    def rows(self, blocks: Blocks, weights: bytes) -> NDArray[np.void]:
        return np.frombuffer(self.ask("rows", blocks, weights), ROW)

    def terms(self, want: str, blocks: Blocks, slots: int) -> csr_matrix:
        terms = np.frombuffer(self.ask(want, blocks), TERM)
        ends = np.flatnonzero(terms["slot"] < 0)
        terms = terms[terms["slot"] >= 0]
        starts = np.concatenate([[0], ends - np.arange(len(ends))])
        matrix = csr_matrix((terms["value"].copy(), terms["slot"].copy(), starts), shape=(len(ends), slots))
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix
