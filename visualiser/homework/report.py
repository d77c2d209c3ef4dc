"""What `check` returns: a result for programs, and text and HTML for people."""

import textwrap
from html import escape

from visualiser import markup
from visualiser.caching import cached
from visualiser.console import printable
from visualiser.explain.verdict import Verdict
from visualiser.homework.comparing_runs import their_run_and_ours
from visualiser.homework.finding import Finding, NumberTable
from visualiser.homework.replay_parameters import ParameterReading
from visualiser.runs import Run


class CheckReport:
    """The verdict on a history, a cost and a gradient. It is wrong if any of them is.

    ok                True, False, or None where the numbers can't tell. The report is true if ok.
    first_wrong_step  Step 1 is the first update. None if no step is wrong.
    cause             A short fixed phrase. None unless exactly one explanation fits.
    suspects          Every known mistake that fits. If ok, those that would not have shown.
    runs              Their run and the right one, which `plot`, `save` and `explore` draw.
    """

    def __init__(self, findings: list[Finding]) -> None:
        self._findings = findings
        worst = min(findings, key=_worst_first)
        self.ok, self.cause, self.suspects = worst.ok, worst.cause, worst.causes
        self.first_wrong_step = findings[0].first_wrong_step

    @cached
    def runs(self) -> tuple[Run, ...]:
        finding = self._findings[0]
        if not isinstance(finding.diagnosis.reading, ParameterReading):
            return ()
        reason = " ".join(finding.paragraphs())
        verdict = Verdict("checked", finding.headline, reason, self.first_wrong_step)
        return their_run_and_ours(finding.diagnosis, verdict)

    def __bool__(self) -> bool:
        return bool(self.ok)

    def __repr__(self) -> str:
        return printable("\n\n".join(map(_text, self._findings)))

    def _repr_html_(self) -> str:
        return markup.without_maths("".join(map(_html, self._findings)))


def _worst_first(finding: Finding) -> tuple[int, bool]:
    """Wrong, then unknown, then right. Among equals, one with a cause comes first."""
    return [False, None, True].index(finding.ok), not finding.cause


def _text(finding: Finding) -> str:
    words = [textwrap.fill(each, 96, break_on_hyphens=False) for each in finding.paragraphs()]
    table = _table_as_text(finding.table) if finding.table else ""
    return "\n\n".join(filter(None, [finding.headline, table, "\n".join(words)]))


def _table_as_text(table: NumberTable) -> str:
    cells = table.cells()
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["   ".join([*map(str.rjust, row[:-1], widths), row[-1]]).rstrip() for row in cells]
    return textwrap.indent("\n".join([table.caption, *lines]), "  ")


def _html(finding: Finding) -> str:
    table = ""
    if finding.table:
        head, *body = finding.table.cells()
        table = markup.table(head, body, finding.table.caption)
    words = markup.paragraphs(*finding.paragraphs())
    return f"<p><b>{escape(finding.headline)}</b></p>{table}{words}"
