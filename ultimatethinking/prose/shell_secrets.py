"""Redacts commands and their output, more eagerly than `credentials` redacts a thought.

A thought is written to be kept. A shell's output is whatever a program printed, and nobody is
warned about it, so a value is replaced here if its name alone suggests a credential.
"""

import re
from collections.abc import Iterable, Mapping

from ultimatethinking.prose.credentials import REDACTED, redact
from ultimatethinking.prose.surroundings import has_any, regex

_SHORTEST_KNOWN_VALUE = 6  # A shorter one would be found all over ordinary output.
_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)|[_-]pass|[_-]pwd|secret|token|credentials?|[_-]auth|[_-]pat"
    r"|(?:api|access|secret|private|signing|encryption|master|license|auth)[_-]?key(?:_base)?"
    r"|(?-i:_KEY))"
)
_VALUE = r"(?P<secret>\"[^\"\n]{1,4096}+\"|'[^'\n]{1,4096}+'|[\"']?+[^\s\"']++)"
_URL_PASSWORD = r"://[^\s:/@]{0,128}+:([^\s@]{1,256}+)@"
# A command that takes a credential on its standard input, from the word that shows it.
_READS_SECRET = (
    rf"(?:{_SECRET_NAME}-(?:stdin|from-stdin|fd[ =]0|file[ =](?:-|/dev/stdin)(?!\S))|--with-token"
    r"|\bsecrets? (?:set|put|create|add|versions add)\b|\bsudo (?-i:-k?S)\b|\bchpasswd\b"
    r"|\bpasswd --stdin|\blogin(?= +-(?!\S)))"
)
_NO_VARIABLE = r"(?![\"']?\$[A-Za-z_{(])"  # `$TOKEN` is only the name of one.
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
# The hook compiles its patterns anew for every command, so each group of these is tried only on
# text that has one of its hints.
_HINTED_VALUES = {
    ("stdin", "-fd", "-file", "with-token", "secret", "sudo", "chpasswd", "login"): (
        # The value is fed to such a command: by a pipe, a here-string or a here-document.
        rf"(?i)\b(?:echo|printf)(?: +-[ne]{{1,2}})?+(?: +[\"']?%s(?:\\n)?[\"']?)?+ +{_NO_VARIABLE}"
        r"(?P<secret>\"[^\"\n]{1,4096}+\"|'[^'\n]{1,4096}+'|[^\s\"'|;]{1,4096}+)"
        rf"(?= *+(?:\\\n *+)?\|(?!\|)\s{{0,40}}+(?:\\\n|[^\n;&|]){{0,300}}?{_READS_SECRET})",
        rf"(?i){_READS_SECRET}[^\n|;&]{{0,300}}?<<< *+{_NO_VARIABLE}{_VALUE}",
        rf"(?i){_READS_SECRET}[^\n|;&<]{{0,300}}+<<-? *+[\"']?\w++[\"']?\n(?P<secret>[^\n]++)",
    ),
    ("value", "secret", " -b", "--body"): (
        # The name is one argument, and the value is another.
        rf"(?i)(?:\bsecrets? (?:set|put|create|add)\b[^\n|;&]{{0,300}}?|{_SECRET_NAME}[\"']?"
        r"(?: +--(?:type|repo|env|org)[ =]\S++){0,3}) +(?:--body|--value|-b)[ =]++"
        rf"{_NO_VARIABLE}{_VALUE}",
        rf"(?i)--secret-(?:string|value|binary)[ =]++{_NO_VARIABLE}{_VALUE}",
        # The name and the value are two fields, as in `key="ApiKey" value="…"` or a pod's `env`.
        rf"(?i){_SECRET_NAME}[\"']?,?\s{{1,80}}+[\"']?value[\"']? ?[:=] *+{_VALUE}",
    ),
    ("</",): (
        # The name is an XML element's, or a property list's key.
        rf"(?i){_SECRET_NAME}(?: [^<>\n]{{0,200}}+)?(?<!/)>\s{{0,80}}+(?:<!\[CDATA\[)?+"
        rf"(?P<secret>[^<\n]{{1,1024}}+)(?=\s{{0,80}}+</[\w:.-]{{0,60}}?{_SECRET_NAME}>)",
        rf"(?i){_SECRET_NAME}</(?:key|name)>\s{{0,80}}+<(?:string|value)>(?P<secret>[^<\n]++)",
    ),
}


def known_values(command: str, environment: Mapping[str, str]) -> set[str]:
    """The credentials that a command was given, which its output may repeat with no name."""
    is_secret = regex(rf"(?i){_SECRET_NAME}$").search
    values = [value for name, value in environment.items() if is_secret(name)]
    for pattern in _patterns_for(command):
        values += [match["secret"].strip("\"';") for match in regex(pattern).finditer(command)]
    # One that stays elsewhere in the line, as in `postgres://app:postgres@db`, is a common word.
    redacted = redact(command)[0]
    values += [each for each in regex(_URL_PASSWORD).findall(command) if each not in redacted]
    return {value for value in values if len(value) >= _SHORTEST_KNOWN_VALUE}


def redact_shell(text: str, known: Iterable[str] = ()) -> str:
    text = redact(text)[0]
    for value in sorted(known, key=len, reverse=True):
        text = text.replace(value, REDACTED)
    for pattern in _patterns_for(text):
        text = regex(pattern).sub(_without_secret, text)
    return text


def _patterns_for(text: str) -> list[str]:
    lowered = text.lower()
    groups = (group for hints, group in _HINTED_VALUES.items() if has_any(lowered, hints))
    return [*_NAMED_VALUES, *(pattern for group in groups for pattern in group)]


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
