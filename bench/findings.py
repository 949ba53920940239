"""Figures that have limits, as a table."""

from collections.abc import Iterable
from dataclasses import dataclass

import measure


@dataclass(frozen=True)
class Finding:
    subject: str
    value: float
    limit: float
    unit: str
    detail: str = ""
    is_minimum: bool = False

    def is_met(self) -> bool:
        return self.value >= self.limit if self.is_minimum else self.value <= self.limit


def report(findings: Iterable[Finding]) -> int:
    """Prints each as it comes. The result is the exit code: 1 if any misses its limit."""
    all_met = True
    measure.print_heading("measure", "result", "limit", "from", "")
    for finding in findings:
        all_met &= finding.is_met()
        measure.print_row(finding.subject, f"{finding.value:.2f}{finding.unit}",
                          f"at {'least' if finding.is_minimum else 'most'} {finding.limit:g}{finding.unit}",
                          finding.detail, "met" if finding.is_met() else "MISSED")
    return 0 if all_met else 1
