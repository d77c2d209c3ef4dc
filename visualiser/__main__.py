import sys

from visualiser.cli import main

sys.exit(main())
