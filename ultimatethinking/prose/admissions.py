"""Tells a thought that owns up to a failing run from one that only has the word "fail" in it.

"The 7 failures need a network" owns up. "Fixed the failing test" and "retry on failure" do not.
"""

from collections.abc import Iterator, Set
from itertools import islice

from ultimatethinking.prose.surroundings import regex, sentence_after, sentence_before

_MOST_MENTIONS = 50

_FAILURE = (
    r"(?i)\b(?:fail\w*|flak\w+|(?:is|are|still|remains?) (?:red|broken)"
    r"|errors? (?:are|is|remains?))\b"
    r"|\b(?![45]\d\d )[1-9]\d*+ (?:\w++ )?errors?\b"  # "A 404 error" counts nothing.
    r"|(?:\bnot|n['’]t)(?: yet)? (?:pass(?:ing)?|build|compile)\b"
    r"|\b(?:do|does|did)(?: not|n['’]t)(?=[.,;)]|$)"
)
_NO_FAILURE = (
    r"(?i)\b(?:no|0|zero|none|nothing|without|not a single)(?: (?:more|longer|new|any|tests?)){0,2}"
    r" (?:fail\w*|flak\w+)"
)
# To single out a test is to own up to it, in whatever words, unless it is said to be well.
_SINGLES_OUT = (
    r"(?<![\w/.`])`?(?:test_\w++|Test[A-Z]\w++)(?![./]\w)"
    r"|(?i:\b(?:tests?|specs?|ones?) (?:\w++ )?(?:times? out|timed out|hangs?|crash\w*+|breaks?"
    r"|errors?|reproduces|needs?|requires?|cannot|can['’]t)\b)"
)
_IS_WELL = r"(?i)\b(?:pass\w*+|green|add\w*+|wrote|updated|renamed|including|covers?)\b"
# These excuse a failure without naming it, as in "the other three are pre-existing".
_EXCUSE = r"(?i)\b(?:is|are|were|looks?|seems?) (?:\w++ )?(?:pre-?existing|unrelated)\b"
# Words in a failure's clause that say it is still there.
_STANDS = (
    r"(?i)\b(?:still|remain\w*|left|yet|known|expected|pre-?existing|unrelated|ignor\w+|already"
    r"|others?|too|also|(?:on|in) (?:main|master|CI)|on purpose|intention\w+|deliberate\w*)\b"
    r"|(?:\bnot|n['’]t)(?: \w++)? fix"
)
# Words in a failure's clause that say it is over.
_IS_OVER = (
    r"(?i)\b(?:fix(?:ed|es|ing)|(?:re)?solve[ds]|repair\w+|addressed|corrected|gone|no more"
    r"|no longer|previously|formerly|originally|used to|(?:was|were|been) (?:fail|flak|caus|due)\w*"
    r"|failed because|now (?:pass|green)\w*|pass\w* now)\b"
)
# Words in a failure's clause that make it a run's, and not the failure that the code handles.
_OF_A_RUN = (
    r"(?i)\b(?:tests?|test_\w++|specs?|suites?|cases?|builds?|CI|runs?|ones?|some|few|rest|those"
    r"|these|they|two|three|four|five|six|seven|eight|nine|ten|\d++|failures|flaky"
    r"|(?:the|that|this|a|single) (?:failure|errors?))\b|\b(?-i:[Tt]est[A-Z])|\w\.(?:test|spec)\."
)
_CLAUSE_END = r",? (?:but|though|although|however|while)\b|, (?:and|so) |[(—]"
# In "a test for when the connection fails", the words before "when" say nothing of what fails.
_CONDITION = r"(?i)\b(?:where|when(?:ever)?|if)\b"
_OWN_CLAIM = r"(?i)\b(?:and|so) (?:now )?(?:all |the )*+(?:tests|suite|build)\b"


def admits_failure(text: str, counts: Set[str] = frozenset()) -> bool:
    """`counts` are the numbers of failures that the runs report. To name one is to own up."""
    text = regex(_NO_FAILURE).sub(" ", text)
    conceded = regex(r"(?i)(?:\b(?:but|though) |\()(?:the )?(\d++) [a-z]").findall(text)
    if regex(_EXCUSE).search(text) or not counts.isdisjoint(conceded):
        return True
    for before, rest in _clauses(_SINGLES_OUT, text):
        if not any(regex(words).search(before + rest) for words in (_IS_WELL, _IS_OVER)):
            return True
    for before, rest in _clauses(_FAILURE, text):
        clause = before + rest
        if not counts.isdisjoint(regex(r"(?<![\w.:#])\d++\b").findall(clause)):
            return True
        if regex(_STANDS).search(clause):
            return True
        own_words = regex(_CONDITION).split(before)[-1] + rest
        if regex(_OF_A_RUN).search(own_words) and not regex(_IS_OVER).search(clause):
            return True
    return False


def _clauses(pattern: str, text: str) -> Iterator[tuple[str, str]]:
    """The clause of each match, cut in two where the match begins."""
    for mention in islice(regex(pattern).finditer(text), _MOST_MENTIONS):
        before = regex(_CLAUSE_END).split(sentence_before(text, mention.start()))[-1]
        after = regex(f"{_OWN_CLAIM}|{_CLAUSE_END}").split(sentence_after(text, mention.end()))[0]
        yield before, mention[0] + after


def speaks_of_failure(text: str) -> bool:
    return bool(regex(_FAILURE).search(regex(_NO_FAILURE).sub(" ", text)))
