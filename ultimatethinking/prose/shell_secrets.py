"""Redacts commands and their output, more eagerly than `credentials` redacts a thought.

A thought is written to be kept. A shell's output is whatever a program printed, and nobody is
warned about it, so a value is replaced here if its name alone suggests a credential.
"""

import re
from collections.abc import Iterable, Mapping

from ultimatethinking.prose.credentials import REDACTED, redact
from ultimatethinking.prose.surroundings import regex

_SHORTEST_KNOWN_VALUE = 6  # A shorter one would be found all over ordinary output.
_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)|[_-]pass|[_-]pwd|secret|token|credentials?|[_-]auth|[_-]pat"
    r"|(?:api|access|secret|private|signing|encryption|master|license|auth)[_-]?key(?:_base)?"
    r"|(?-i:_KEY))"
)
_VALUE = r"(?P<secret>\"[^\"\n]{1,4096}+\"|'[^'\n]{1,4096}+'|[\"']?+[^\s\"']++)"
_URL_PASSWORD = r"://[^\s:/@]{0,128}+:([^\s@]{1,256}+)@"
_NAMED_VALUES = (
    rf"(?i){_SECRET_NAME}(?:\\?[\"'])?[ \t]{{0,8}}+(?:=>|:=|=(?!=)|:(?!:))[ \t]{{0,8}}+"
    rf"(?:\\(?=\"))?{_VALUE}",
    rf"(?i){_SECRET_NAME}(?<![_-]auth)(?<![_-]pass)[ \t]++(?!-)(?=\S*?\d)(?=\S{{8}}){_VALUE}",
    rf"(?i)(?<!\S)--(?:[a-z]{{1,20}}-){{0,2}}(?:password|passphrase|secret|token|api-?key) +"
    rf"(?!-){_VALUE}",
    r"(?i)(?:authorization|cookie)[\"']?: *+[\"']?(?:(?:bearer|basic|token) )?+"
    r"(?P<secret>[^\n\"']++)",
    r"\bcurl\b[^\n|;]{0,1000}? (?:-u ?|--user[ =])[\"']?[^\s:]{0,128}+:(?P<secret>[^\s\"']++)",
    rf"\b(?:mysql|mariadb)\w{{0,10}}\b[^\n|;]{{0,1000}}? -p{_VALUE}",
    rf"\b(?:sshpass|login)\b[^\n|;]{{0,1000}}? -p ?{_VALUE}",
    rf"\bredis-cli\b[^\n|;]{{0,1000}}? -a {_VALUE}",
    # The end of a private key whose first line was not printed.
    r"(?m)^(?P<secret>(?:[A-Za-z0-9+/=]{1,80}+\n){1,120}+)-----END [A-Z0-9 ]{0,20}PRIVATE KEY",
)


def known_values(command: str, environment: Mapping[str, str]) -> set[str]:
    """The credentials that a command was given, which its output may repeat with no name."""
    is_secret = regex(rf"(?i){_SECRET_NAME}$").search
    values = [value for name, value in environment.items() if is_secret(name)]
    for pattern in _NAMED_VALUES:
        values += [match["secret"].strip("\"';") for match in regex(pattern).finditer(command)]
    # One that stays elsewhere in the line, as in `postgres://app:postgres@db`, is a common word.
    redacted = redact(command)[0]
    values += [each for each in regex(_URL_PASSWORD).findall(command) if each not in redacted]
    return {value for value in values if len(value) >= _SHORTEST_KNOWN_VALUE}


def redact_shell(text: str, known: Iterable[str] = ()) -> str:
    text = redact(text)[0]
    for value in sorted(known, key=len, reverse=True):
        text = text.replace(value, REDACTED)
    for pattern in _NAMED_VALUES:
        text = regex(pattern).sub(_without_secret, text)
    return text


def _without_secret(match: re.Match[str]) -> str:
    """A quotation mark or a `;` around the value stays, so that a command still parses."""
    text, secret = match.string, match["secret"]
    opening = secret[0] if secret[0] in "\"'" else ""
    closing = secret[-1] if secret[-1] in f"{opening};\n" else ""
    before, after = (
        text[match.start() : match.start("secret")],
        text[match.end("secret") : match.end()],
    )
    return f"{before}{opening}{REDACTED}{closing}{after}"
