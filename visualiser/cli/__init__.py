"""The command line. Bad input is one message and a non-zero exit, never a traceback."""

import os
import sys
import warnings
from collections.abc import Sequence

from visualiser.cli.arguments import parse
from visualiser.cli.commands import fit, save, serve
from visualiser.errors import InputError

COMMANDS = {"serve": serve, "fit": fit, "save": save, "gif": save}


def main(words: Sequence[str] | None = None) -> int:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # θ in an old code page
    warnings.formatwarning = lambda message, *_, **__: f"visualiser: {message}\n"
    try:
        given = parse(sys.argv[1:] if words is None else words)
        COMMANDS[given.command](given)
        sys.stdout.flush()
    except InputError as error:
        print(f"visualiser: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("visualiser: There is not enough memory. Try fewer rows or terms.", file=sys.stderr)
        return 1
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
