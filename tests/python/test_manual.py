"""Runs the Python that the manual shows."""

import re
import shutil
from pathlib import Path


def test_each_pages_blocks_run_in_order(root, python):
    shutil.copytree(root / "scenes", "scenes")
    shutil.copytree(root / "golden", "golden")
    count = 0
    for page in [root / "README.md", *sorted(root.glob("docs/*.md"))]:
        if blocks := re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S):
            tests = "[test() for name, test in list(globals().items()) if name.startswith('test_')]"
            Path("page.py").write_text("\n".join([*blocks, tests]))
            python(Path("page.py"))
            count += len(blocks)
    assert count > 5
