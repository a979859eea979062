"""Print pip constraints that pin each dependency to the lower bound that pyproject.toml declares."""

import re
import sys
import tomllib
from itertools import chain
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = [
    extra
    for name, extra in project["optional-dependencies"].items()
    if name not in ("test", "test-llama", "dev")
]
for requirement in chain(project["dependencies"], *extras):
    bound = re.match(r"([\w.-]+)(?:\[.*\])?>=([\w.]+)", requirement)
    if bound is None:
        sys.exit(f"pyproject.toml: give {requirement} a lower bound, as in name>=1.2")
    print(f"{bound[1]}=={bound[2]}")
