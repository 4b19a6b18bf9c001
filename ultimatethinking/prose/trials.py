"""Tells evidence of a test run or a measurement from evidence that was only read or heard.

Anything can be counted, and any tool can be run. So a figure is a measurement unless it is a name,
or the words around it say that it was read, heard, guessed or planned.
"""

from ultimatethinking.prose.citations import without_cited_lines
from ultimatethinking.prose.runner_summaries import RUNNERS, read_summaries
from ultimatethinking.prose.surroundings import regex

_NOT_DONE = (
    r"(?i)\b(?:(?:not|never)(?: yet| been)* (?:run|ran|tested|tried|measured|reproduced)"
    r"|guess\w*|estimat\w+|is set to|% (?:sure|confident|certain)|according to"
    r"|(?:docs?|documentation|readme|spec|manual|changelog|comment|config\w*|vendor)(?: says?"
    r"| states?|:))"
)
# Only what comes before these was done, as in "ran 500 cases, which should all match, and do".
_PLANS = (
    r"(?i)\b(?:will|should|would|to ?do|(?:plan\w*+|needs?|going|want|intend) to|let['’]?s)\b"
    r"|['’]ll\b|^\W*+(?:next|plan)\b"
)
# An opinion lasts until its grounds are given, as in "it seems stable: 500 runs, no hang".
_OPINION = (
    r"(?i)\b(?:could(?! not)|might|think|believe|suspect|assum\w++|expect|probably|likely|maybe"
    r"|perhaps|seems?|said|told|opinion|experience)\b[^:;(]*+"
)
_TRIED = (
    r"(?i)^\s*+(?:\$ \S|(?:I )?executed\b)|\bexit(?:s|ed)?(?: code| status| with)?:? \d"
    r"|\b(?:ran|re-?ran|reproduced|measured|timed(?! out)|benchmarked|profiled|fuzzed"
    r"|bisected|tested|tried|bisect|printed|EXPLAIN ANALYZE)\b|\bcurl\b[^\n]{0,200}?\b[1-5]\d\d\b"
)
_FILE = r"\.(?:py|[jt]sx?|go|rs|java|rb|c|cc|cpp|h|cs|php|kt|md|rst|toml|ya?ml|ini|cfg|conf)\b"
# A document or a setting gives figures with units that nobody measured.
_IS_STATED = (
    r"(?i)\b(?:the (?:docs|documentation|readme|changelog|manual)(?! build| test| run)|RFC|PEP"
    r"|release notes|hard-?code[sd]|defaults? (?:to|is)|by default|(?:constant|limit) is)\b"
    rf"|\bin \S{{1,99}}?{_FILE} is\b|{_FILE}(?::\d++)? (?:sets|defines)\b"
)
# What is counted or found in the code itself was read, though the time that it takes was not.
_OF_THE_CODE = (
    r"(?i)^\W*+(?:I )?(?:read|see|per|looked|skimmed)\b|\b(?:review\w*+|reading|inspection|docs)\b"
    rf"|{_FILE}(?::\d|#L| lines? \d| (?:has|is|uses|contains)\b)"
    r"|\b(?:code|function|method|class|config\w*+|lines? \d++)"
    r" (?:has|is|sets|defines|uses|contains|takes|allows)\b"
)
_NUMBER = r"(?<![\w.:#/-])\d(?:,?\d){0,15}+(?:\.\d++)?+(?![./-]\d)"
# A number that follows a noun names something: "Postgres 15", "numpy 2.0". One that follows a verb,
# a preposition or nothing, and has a word after it, is a count, unless it is a version or a year.
_COUNT = (
    r"(?:^|[:,;] |\s[(~]|\b(?:(?i:\w+ed|a|an|the|all|of|on|in|at|to|over|for|with|after|across|from"
    r"|and|than|about|only|just|under|are|were|had|took|got|saw|found|gave|made|sent)|[a-z]+s) )"
    rf"(?!(?:19|20)\d\d (?![a-z]+s\b)|\d++\.\d++ (?![mb]illion)){_NUMBER}[kKM]?[ -]"
    r"(?!(?:for|if|when|and|or|to|in|on|is|as|but|so|because)\b)[A-Za-z]{2}"
)
# A number that stands alone is a reading when it is given as one.
_READING = (
    r"(?i)(?:\w: |\b(?:gives|gave|got|prints|shows|showed|reads?|reached|(?:stays|peak\w++) at"
    rf"|(?:dropped|fell|rose|went|grew|shrank|down|up) (?:from|to)) ){_NUMBER}"
    r"|\b(?:is|was|of) 0\.\d"
)
# A unit or a change makes an amount of any number: "latency 40 ms", "query count 101 -> 2".
_MEASURE = (
    rf"(?i){_NUMBER} ?(?:[nµum]?s|sec|seconds|min|minutes|[kmgt]i?b|%|[x×]|\w{{1,9}}/s|[rqt]ps|fps"
    rf"|°\w)(?!\w)|\b(?![1-9]\d*+\.){_NUMBER} ?(?:->|→|=>|vs\.?) ?\d"
)
_FINDING = (
    r"(?i)\b(?:found|finds|report(?:s|ed)|show(?:s|ed)|detect(?:s|ed)|gives|gave|produce[sd]"
    r"|(?:finish|complet)\w++ with) (?:no|nothing|zero)\b|: no \w"
    r"|\b(?:outputs?|results?|checksums?|hashes|bytes)\b[^.\n]{0,60}?\b(?:identical|match|agree)"
    r"|\bbrute[ -]force\b|\bchecked\b[^\n]{0,40}?\d\.\.\d"
)
# These name a way to try something, and count only beside a result.
_METHOD = (
    rf"{RUNNERS}|\b(?:tests?|suite|build|fuzz\w*+|bench\w*+|profil\w++|repro\w*+|timeit|p\d\d"
    r"|metrics?|compared|replayed)\b"
)
_RESULT = (
    r"(?i)\b(?:pass(?:es|ed|ing)?|fail(?:s|ed|ing)?|green|ok|clean|succeed(?:s|ed)|identical|same"
    r"|prints?|printed|raise[sd]|returns?|returned|crash(?:es|ed)|no (?:mismatch|differ|fail))"
)
_NAMED_BY_A_NUMBER = (
    r"(?i)\b(?:version|release|issue|PR|ticket|bug|line|section|chapter|page|step|commit)s?"
    r"(?::| is)? #?\d[\d.-]*+(?:(?:,| and| to) #?\d[\d.-]*+)*+"
)


def reports_a_trial(evidence: str) -> bool:
    text = without_cited_lines(evidence)
    if read_summaries(text):
        return True
    if regex(_NOT_DONE).search(text):
        return False
    text = regex(_OPINION).sub(" ", regex(_PLANS).split(text, maxsplit=1)[0])
    has_method = bool(regex(_METHOD).search(text))
    if regex(_TRIED).search(text) or (has_method and regex(_RESULT).search(text)):
        return True
    if regex(_IS_STATED).search(text):
        return False
    if regex(_MEASURE).search(text):
        return True
    if regex(_OF_THE_CODE).search(text):
        return False
    text = regex(_NAMED_BY_A_NUMBER).sub("name", text)
    signs = (_FINDING, _NUMBER) if has_method else (_FINDING, _COUNT, _READING)
    return any(regex(sign).search(text) for sign in signs)
