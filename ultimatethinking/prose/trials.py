"""Tells evidence of a test run or a measurement from evidence that was only read or heard."""

from ultimatethinking.prose.citations import without_cited_lines
from ultimatethinking.prose.runner_summaries import RUNNERS, read_summaries
from ultimatethinking.prose.surroundings import regex

_NUMBER = r"(?<![\w.:#])\d[\d,.]{0,15}+"
_TRIED = (
    r"(?i)^\s*+\$ \S|\bexit(?:ed)?(?: code| status| with)?:? \d"
    r"|\b(?:ran|re-?ran|reproduced|measured|timed(?! out)|benchmarked|profiled|fuzzed|bisected"
    r"|tested|tried|bisect|printed|EXPLAIN ANALYZE)\b|\bcurl\b[^\n]{0,200}?\b[1-5]\d\d\b"
    rf"|\b(?:dropped|fell|rose|went|grew|shrank|down|up) from {_NUMBER}"
    rf"|{_NUMBER}[kM]?[ -](?:\w++ ){{0,2}}(?:cases?|inputs|runs|trials|iterations|samples|seeds"
    r"|requests)\b"
    rf"|{_NUMBER} ?(?:[nµum]?s|sec|seconds|min|minutes|[kmgt]i?b|%|[x×]|\w{{1,9}}/s|[rqt]ps"
    rf"|fps)(?!\w)"
)
# These name a way to try something, and count only beside a result.
_METHOD = (
    rf"{RUNNERS}|\b(?:tests?|suite|fuzz\w*+|bench\w*+|profil\w++|repro\w*+|timeit|p\d\d|metrics?)\b"
)
_RESULT = (
    r"(?i)(?<![\w.:#/-])\d|\b(?:pass(?:es|ed|ing)?|fail(?:s|ed|ing)?|green|ok|clean"
    r"|prints?|printed|raise[sd]|returns?|returned|crash(?:es|ed)|no (?:mismatch|differ|fail))"
)
_NOT_DONE = (
    r"(?i)\b(?:(?:not|never)(?: yet| been)* (?:run|ran|tested|tried|measured|reproduced)"
    r"|guess\w*|estimat\w+|is set to|% (?:sure|confident|certain)"
    r"|(?:docs?|documentation|readme|spec|manual|changelog|comment|config\w*|vendor)(?: says?"
    r"| states?|:))"
)
# Only what comes before these was done, as in "ran 500 cases, which should all match, and do".
_PLANS = r"(?i)\b(?:will|should|would|to ?do|plan(?:ned)? to|needs? to)\b"


def reports_a_trial(evidence: str) -> bool:
    text = without_cited_lines(evidence)
    if read_summaries(text):
        return True
    if regex(_NOT_DONE).search(text):
        return False
    text = regex(_PLANS).split(text, maxsplit=1)[0]
    return bool(
        regex(_TRIED).search(text) or (regex(_METHOD).search(text) and regex(_RESULT).search(text))
    )
