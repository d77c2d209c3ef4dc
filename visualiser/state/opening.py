"""How the page opens: what the command line asked for, on its way to each visitor's kernel."""

import json
import os
from dataclasses import asdict, dataclass, field
from typing import Any

from visualiser.state.plain import checked, to_plain
from visualiser.state.settings import GIVEN, OPENING, Settings
from visualiser.state.source import Source

VARIABLE = "VISUALISER_OPENING"


@dataclass(frozen=True)
class Opening:
    settings: dict[str, Any] = field(default_factory=lambda: to_plain(OPENING))
    file: str | None = None  # these paths are absolute, since kernels start in another folder
    sheet: str | None = None
    encoding: str | None = None
    lesson: str | None = None

    @classmethod
    def from_environment(cls) -> "Opening":
        return cls(**json.loads(os.environ.get(VARIABLE, "{}")))

    def environment(self) -> dict[str, str]:
        return {VARIABLE: json.dumps(asdict(self))}

    def read(self) -> tuple[Settings, Source]:
        settings = Settings(**checked(self.settings))
        origin = self.file if settings.data == GIVEN else settings.data
        return settings, Source.read(origin, self.sheet, self.encoding)
