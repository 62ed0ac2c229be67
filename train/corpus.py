"""The labelled pages, and their division into folds that keep each site whole."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SETS = ("wcxb", "zyte", "trafilatura")
FOLDS = 5


@dataclass(frozen=True)
class Page:
    set: str
    id: str
    url: str
    site: str
    type: str
    path: Path
    truth: dict[str, Any]

    @property
    def fold(self) -> int:
        """A site has one fold across all sets, so no page is scored by a model that saw its site."""
        return int.from_bytes(hashlib.sha256(self.site.encode()).digest()[:4], "big") % FOLDS


def load(folder: Path) -> list[Page]:
    pages = []
    for name in SETS:
        for line in (folder / name / "truth.jsonl").read_text().splitlines():
            row = json.loads(line)
            path = folder / name / f"{row['id']}.html"
            pages.append(Page(name, row["id"], row["url"], row["site"] or row["id"], row["type"], path, row["truth"]))
    return pages
