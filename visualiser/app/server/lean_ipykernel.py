"""The program that each visitor's kernel runs: ipykernel, less what a page has no use for."""

import logging
import sys


def main() -> None:
    # A debugger and a code completer, which would cost every visitor memory. Both are optional.
    sys.modules.update(debugpy=None, jedi=None)  # type: ignore[call-overload]

    import comm
    from ipykernel.kernelapp import IPKernelApp
    from traitlets.config import Config

    # With no stream class, what is printed goes to the server's terminal and not to the visitor.
    app = IPKernelApp.instance(
        outstream_class=None, config=Config(HistoryManager={"enabled": False})
    )
    app.initialize()

    import ipywidgets  # noqa: F401

    # That import offered to build any installed widget at a browser's request. Withdraw the offer.
    del comm.get_comm_manager().targets["jupyter.widget"]
    # Every page closes one comm twice as it loads, which is not worth a warning.
    logging.getLogger("Comm").setLevel(logging.ERROR)
    app.start()


if __name__ == "__main__":
    main()
