"""The forms of credential that are known, and how each is told from a placeholder."""

import re
import string
from collections.abc import Callable
from typing import NamedTuple

from ultimatethinking.prose.surroundings import has_any, regex

REDACTED = "[redacted]"

# Not inside a longer word, though it may follow an escape such as \n or %20.
_OPENS = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
_PLACEHOLDER = (
    r"(?i)x{6}|0{8}|example|placeholder|redacted|changeme|your[_-]?(?:api|key|token|secret|access)"
    r"|[_-](?:your|here|dummy|fake)(?:[_-]|$)"
)
_STAND_IN_PASSWORD = (
    r"(?i)[x*.…#•_-]+|\$[a-z_]+|\$?[{(<\[].*[})>\]]|%\w+%|%(?:\(\w+\))?[sv]|#\{.*\}|\$\d"
    r"|(?:(?:my|your|the|some|db|user|app|api|access|[a-z]+_)[_-]?)?"
    r"(?:pass(?:word|wd)?|pwd?|secret|token|key|pat)(?:[_-]here)?"
    r"|changeme|example|redacted|test|bar|x-oauth-basic"
)
# The names that are reserved for examples (RFC 2606), with or without a user before them.
_EXAMPLE_HOST = (
    r"(?i)://(?:[^\s\"`/]*@)?(?:[\w-]+\.)*(?:example\.(?:com|net|org)|(?<=\.)(?:example|invalid))"
    r"(?!\.?[\w@-])"
)
_LONGEST_URL = 600
_LINE_BREAK = r"(?:\s|\\[nr]|[\"',+>])"  # as it looks in a file, in JSON and in source code


def _is_token(match: re.Match[str]) -> bool:
    return not regex(_PLACEHOLDER).search(match["secret"])


def _is_random(match: re.Match[str]) -> bool:
    """For a prefix that names have too: one long run that is not a word."""
    runs = regex(r"[A-Za-z0-9]{16,}").findall(match["secret"])
    return _is_token(match) and any(not (run.isalpha() and run.islower()) for run in runs)


def _is_mixed(match: re.Match[str]) -> bool:
    secret = match["secret"]
    return _is_random(match) and all(
        regex(kind).search(secret) for kind in ("[a-z]", "[A-Z]", r"\d")
    )


def _is_password(match: re.Match[str]) -> bool:
    secret = match["secret"]
    is_default = secret == match.groupdict().get("user")  # postgres:postgres, guest:guest
    if is_default or regex(_STAND_IN_PASSWORD).fullmatch(secret):
        return False
    # People also hide a real host behind an example's name, and forget the password.
    return not _is_at_example_host(match) or _looks_generated(secret)


def _is_at_example_host(match: re.Match[str]) -> bool:
    start, end = match.span("secret")
    before = match.string[max(0, start - _LONGEST_URL) : start]
    url = before[before.rfind("://") :] + match.string[end : end + _LONGEST_URL]
    return bool(regex(_EXAMPLE_HOST).match(url))


def _looks_generated(password: str) -> bool:
    """Whether it has a long run of letters and digits that no one would type as an example."""
    unescaped = regex(r"(?i)%[0-9a-f]{2}|p[a4]ss(?:w[o0]rd)?|s[e3]cr[e3]t").sub(" ", password)
    return any(
        not (run.isalpha() or run.isdigit()) and (len(run) >= 12 or not run.islower())
        for run in regex(r"[A-Za-z0-9]{8,}").findall(unescaped)
    )


class _Form(NamedTuple):
    kind: str
    hints: tuple[str, ...]  # every match has one of them, so most texts meet no regex
    pattern: str  # its group `secret` is what is replaced
    is_real: Callable[[re.Match[str]], bool] = _is_token


def _token(kind: str, hints: str, pattern: str, *, loose: bool = False) -> _Form:
    whole = rf"(?a){_OPENS}(?P<secret>{pattern})"
    return _Form(kind, tuple(hints.split()), whole, _is_random if loose else _is_token)


_FORMS = (
    _Form(
        "private key",
        ("PRIVATE KEY",),
        r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        rf"(?:{_LINE_BREAK}*+(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{1,80}}+){{0,4}}"
        rf"{_LINE_BREAK}*+(?:[A-Za-z0-9+/=]{{16,}}+|(?:(?<=\n)|(?<=\\n))[A-Za-z0-9+/]{{3}}"
        r"(?=\S*+\s*+-----END))"
        # A key block runs to its END line, or as far as it goes if that line was cut off.
        r"(?:(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        rf"|(?:{_LINE_BREAK}++[A-Za-z0-9+/=]{{16,}}+)*+))",
        lambda match: not regex(r"(?i)-----\W*+(?:x{8}|your|redacted)").search(match[0]),
    ),
    _token("AWS access key", "AKIA ASIA", r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])"),
    _Form(
        "AWS secret key",
        ("ecret", "ECRET"),
        r"(?ai)secret[_ -]?(?:access[_ -]?)?key(?:\W{1,6}|\sis\s)"
        r"(?P<secret>[a-z0-9+/]{40})(?![a-z0-9+/=])",
        lambda match: _is_token(match) and not regex("[0-9a-f]+").fullmatch(match["secret"]),
    ),
    _token(
        "GitHub token",
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
        r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_[A-Za-z0-9]{20,}+\w*",
    ),
    _token("GitLab token", "glpat-", r"glpat-[\w-]{20,}(?:\.[\w-]+)*"),
    _token("Slack token", "xox xapp-", r"(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{15,}"),
    _Form(
        "Slack webhook",
        ("hooks.slack",),
        r"hooks\.slack\.com/services/(?P<secret>T\w{5,15}/B\w{5,15}/\w{20,})",
    ),
    _token(
        "Stripe key", "k_live_ k_test_ whsec_", r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{20,}"
    ),
    _token("API key", "sk-", r"sk-(?:ant-[a-z]+\d\d|proj|svcacct|admin)-[\w-]{32,}"),
    _token("API key", "sk- gsk_ xai-", r"(?:sk-|gsk_|xai-)[\w-]{20,}", loose=True),
    _token(
        "Google credential",
        "AIza ya29. GOCSPX-",
        r"AIza[\w-]{35,}|ya29\.[\w.-]{29,}[\w-]|GOCSPX-[\w-]{24,}",
    ),
    _Form(
        "Azure key",
        ("AccountKey=", "AccessKey="),
        r"(?:Account|SharedAccess)Key=(?P<secret>[A-Za-z0-9+/]{40,}={0,2})",
    ),
    _token("npm token", "npm_", r"npm_[A-Za-z0-9]{36,}"),
    _token("PyPI token", "pypi-Ag", r"pypi-Ag[\w-]{40,}"),
    _token("Hugging Face token", "hf_", r"hf_[A-Za-z0-9]{34,}"),
    _token("SendGrid key", "SG.", r"SG\.[\w-]{20,24}\.[\w-]{39,}"),
    _token("DigitalOcean token", "_v1_", r"do[opr]_v1_[0-9a-f]{64}"),
    _token("Vault token", "hvs.", r"hvs\.[\w-]{24,}", loose=True),
    _token("JSON web token", "eyJ", r"(?<![_-])eyJ[\w-]{10,}+\.eyJ[\w-]{5,}+\.[\w-]{16,}"),
    _Form(
        "authorization header",
        ("earer ", "Basic "),
        r"(?a)(?:[Bb]earer|uthorization\W{1,4}Basic) (?P<secret>[\w+/~-][\w.+/~-]{18,}[\w+/~-]=*)",
        _is_mixed,
    ),
    _Form(
        "password in a URL",
        ("://",),
        r"://(?P<user>[^\s:/?#\"'\[]{0,128}+):(?!\d{1,5}[?#,;)])"
        r"(?P<secret>[^\s/\"`]{1,256})@(?=[\w\[$<{/])",
        _is_password,
    ),
    _Form(  # A password with a slash, which in a web address would start the path.
        "password in a URL",
        ("://",),
        r"://(?:(?<=sql://)|(?<=postgres://)|(?<=redis://)|(?<=amqp://)|(?<=db://)|(?<=srv://))"
        r"[\w.-]{0,128}+:(?!\d{1,5}/|\[)(?P<secret>[^\s@\"`]{1,256}+)@(?=\w)",
        lambda match: "/" in match["secret"] and _is_password(match),
    ),
    _Form(
        "password in a URL",
        ("assword=",),
        r"(?<=\S)[?&;][Pp]assword=(?P<secret>[^\s&;\"'`]{0,255}[^\s&;\"'`.,])",
        _is_password,
    ),
)
_HINTS = tuple((hint, form) for form in _FORMS for hint in form.hints)
# A faster test still: a credential is a long run of such characters, or has one of these marks.
_TOKEN_CHARACTERS = (string.ascii_letters + string.digits + "_-+/.~").encode()
_RUNS = bytes.maketrans(_TOKEN_CHARACTERS, b"x" * len(_TOKEN_CHARACTERS))
_LONG_RUN = b"x" * 20
_MARKS = ("://", "PRIVATE KEY", "assword=")

KINDS = tuple(dict.fromkeys(form.kind for form in _FORMS))


def redact(text: str) -> tuple[str, list[str]]:
    """The text with each credential replaced, and the kind of each."""
    kinds: list[str] = []
    if _LONG_RUN not in text.encode(errors="replace").translate(_RUNS) and not has_any(
        text, _MARKS
    ):
        return text, kinds
    for form in dict.fromkeys([form for hint, form in _HINTS if hint in text]):
        pieces, kept_from = [], 0
        for match in regex(form.pattern).finditer(text):
            if form.is_real(match):
                pieces += [text[kept_from : match.start("secret")], REDACTED]
                kept_from = match.end("secret")
                kinds.append(form.kind)
        text = "".join([*pieces, text[kept_from:]])
    return text, kinds
