"""The least accuracy that a change may leave. `floors.py REPORT` checks the shipped weights' report, for CI."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

# Cross-validated F1, under which train.py writes no weights. Each page type's is the best of the peers'.
HELD_OUT = {
    "wcxb": 0.87,
    "zyte": 0.965,
    "trafilatura": 0.937,
    "article": 0.941,
    "documentation": 0.937,
    "service": 0.825,
    "forum": 0.766,
    "listing": 0.671,
    "collection": 0.637,
    "product": 0.601,
}
# The shipped weights on the pages that they were trained on. This is a tripwire for a change to the tree, the
# features or the writer, and no measure of accuracy.
TRAINED_ON = {"wcxb": 0.903, "zyte": 0.98, "trafilatura": 0.957}


def shortfalls(report: dict[str, Any], floors: dict[str, float]) -> list[str]:
    rows = {name: result["overall"] for name, result in report.items()} | report["wcxb"]["groups"]
    gaps = {name: floor - rows[name]["f1"] for name, floor in floors.items()}
    return [f"{name} is {gap:.4f} under its floor" for name, gap in gaps.items() if gap > 0]


if __name__ == "__main__":
    if found := shortfalls(json.loads(Path(sys.argv[1]).read_text()), TRAINED_ON):
        sys.exit("\n".join([*found, "If the tree or the features changed on purpose, retrain with train/train.py."]))
    print("HTML accuracy has not dropped")
