import re
from pathlib import Path

import pytest

BLOCKS = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/python.md").read_text(), re.DOTALL)


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
def test_the_manuals_examples_run(site, local_environment, block):
    block = block.replace("https://docs.python.org/3/library/re.html", site.url("/article"))
    block = block.replace("https://docs.python.org", site.url()).replace('"python.org"', '"127.0.0.1"')
    names = {}
    exec(block, names)
    assert all(names[name].ok for name in ("page", "output") if name in names)
