import sys
from pathlib import Path

# `python -m` looks in the current folder first, where a stray voila.py would be run.
if sys.path and Path(sys.path[0]) == Path.cwd():
    sys.path.pop(0)

from visualiser.cli import main

sys.exit(main())
