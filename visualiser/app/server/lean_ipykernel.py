"""The program that each visitor's kernel runs: ipykernel, less what a page has no use for."""

# ruff: noqa: E402
import logging
import sys
from typing import Any

# A debugger and a code completer, which would cost every visitor memory. Both are optional.
sys.modules.update(debugpy=None, jedi=None)  # type: ignore[call-overload]

from ipykernel.kernelapp import IPKernelApp
from jupyter_client.session import Session
from traitlets.config import Config


class NeverBusy(Session):
    """Jupyter announces "busy" before every answer. The page doesn't listen, so don't send it."""

    def send(
        self, stream: Any, msg_or_type: Any, content: Any = None, *rest: Any, **named: Any
    ) -> Any:
        if msg_or_type == "status" and content == {"execution_state": "busy"}:
            return None
        return super().send(stream, msg_or_type, content, *rest, **named)


class App(IPKernelApp):
    # With no stream class, what is printed goes to the server's terminal and not to the visitor.
    outstream_class = None  # type: ignore[assignment]


def main() -> None:
    # At the usual log level, ipykernel 6 warns that it has no debugger.
    app = App.instance(log_level=logging.ERROR, config=Config(HistoryManager={"enabled": False}))
    app.session = NeverBusy(parent=app)
    app.initialize()

    import ipywidgets  # noqa: F401

    # That import offered to build any installed widget at a browser's request. Withdraw the offer.
    app.kernel.comm_manager.unregister_target("jupyter.widget", None)
    # Every page closes one comm twice as it loads, which is not worth a warning.
    logging.getLogger("Comm").setLevel(logging.ERROR)
    app.start()


if __name__ == "__main__":
    main()
