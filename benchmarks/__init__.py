"""Benchmarks, each with its peer in the same run. From the project's root: python -m benchmarks"""

import sys
from pathlib import Path

# The tests know how to start servers and how to use the page.
sys.path.append(str(Path(__file__).parents[1] / "tests"))
