from collections.abc import Iterator

from ultimatethinking.plugin import Finding, Thought, View
from ultimatethinking.plugin.builtin import Redacting, call_of
from ultimatethinking.prose import credentials
from ultimatethinking.prose.text import listed


class Secret(Redacting):
    code = "secret"
    level = "warning"
    description = (
        f"A credential of a known form is replaced with `{credentials.REDACTED}`, in every "
        "argument of every tool, before anything is stored or printed. The forms: "
        f"{', '.join(credentials.KINDS)}. Hashes, UUIDs and placeholders pass, and so does a "
        "credential of any other form, such as a password in a sentence. The client's own "
        "transcript still has what the model sent. Disabling this check turns the replacing off."
    )
    # Made up, and joined from parts so that no scanner takes this file for a leak.
    fires_on = (
        "CI pushes with " + "_".join(("ghp", "Zq7Lm2Xw9Rt4" * 3)) + ".",
        "The worker connects to " + ":".join(("postgres://app", "w7Kd02mQ@db.internal/orders")),
    )
    silent_on = (
        "The fix is in commit 3f786850e387550fdab836ed7e6dc881de23001b.",
        "Set DATABASE_URL to postgres://app:${DB_PASSWORD}@db.internal/orders.",
    )

    def redact(self, text: str) -> tuple[str, list[str]]:
        return credentials.redact(text)

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        if redacted := call_of(view).redacted:
            places = [f"{field} ({kind})" for field, kind in dict.fromkeys(redacted)]
            yield Finding(
                f"A credential was replaced before storing, in {listed(places, 3)}: refer to "
                "credentials by name, and tell the user if this one may need rotating."
            )
