"""What linting a file found."""

from dataclasses import dataclass, field

from ultimatethinking.ledger.model import Json, Node
from ultimatethinking.sessions.check_runner import CheckRunner

SECRET_CODE = "secret"


@dataclass
class Report:
    file: str
    thoughts: int = 0
    findings: list[Json] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # what could not be read
    notes: list[str] = field(default_factory=list)  # what was passed over, in a sound file

    def add(self, line: int, findings: list[Json], final: Node | None) -> None:
        """One thought's findings. `final` is that thought as it stood in the end."""
        self.thoughts += 1
        fate = final.status if final and final.status in ("revised", "refuted") else None
        dismissed = {found.id for found in final.findings if found.resolved_by} if final else ()
        for finding in findings:
            later = fate or ("dismissed" if finding["id"] in dismissed else None)
            self.findings.append(
                {"file": self.file, "line": line}
                | {key: finding[key] for key in ("code", "level", "message")}
                | ({"later": later} if later else {})
            )


def redacted(checks: CheckRunner, value: object, found: list[tuple[str, str]], path: str) -> object:
    """A copy without credentials. Each one's field and kind is added to `found`."""
    if isinstance(value, str):
        kept, kinds = checks.redact(value)
        found += [(path, kind) for kind in kinds]
        return kept
    if isinstance(value, list):
        return [redacted(checks, v, found, f"{path}[{i}]") for i, v in enumerate(value)]
    if isinstance(value, dict):
        keys = [checks.redact(key)[0] for key in value]
        return {
            key: redacted(checks, inner, found, f"{path}.{key}" if path else key)
            for key, inner in zip(keys, value.values(), strict=True)
        }
    return value
