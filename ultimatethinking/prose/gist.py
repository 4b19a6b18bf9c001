"""What a text says once its filler is gone, and what kind of step it announces."""

from itertools import filterfalse
from typing import NamedTuple

from ultimatethinking.prose.surroundings import regex

FEWEST_WORDS = 5
_WORDS_PER_EXTRA = 8  # one added word is overlooked for every so many that are shared

_UNSPACED = "[\u0e00-\u0e7f\u3040-\u9fff]{8}"  # as many words, in a script with no spaces
_LETTERS = b"abcdefghijklmnopqrstuvwxyz "
_PUNCTUATION = bytes.maketrans(b'.,;:?"()`', b" " * 9)
# Words that can come and go without changing what a thought says.
_FILLER = frozenset(
    b"a an the this that these those my our i ill im ive we me us it its to of for and - so now "
    b"then again once more still just really actually simply basically carefully please ok okay "
    b"hmm well wait right alright also maybe perhaps probably let lets need needs should "
    b"will must want going am have do think".split()
)
# Words that, once added, make it another thought.
_PIVOTS = frozenset(
    b"not never none nor neither without cannot cant dont doesnt didnt isnt arent wasnt werent "
    b"wont hasnt havent shouldnt wouldnt couldnt but only except unless before after nicht kein "
    b"keine pas non nunca wrong false true correct incorrect confirmed verified refuted unlikely "
    b"done fixed fails failed passes passed works one two three four five six seven eight nine "
    b"ten first second third other another".split()
)

_RUNS = (
    r"(?i)\b(?:re-?)?(?:run(?:ning)?|execut(?:e|ing)|verify(?:ing)?|build(?:ing)?|compil(?:e|ing)"
    r"|try(?:ing)?|start(?:ing)?|confirm(?:ing)?|validat(?:e|ing)|measur(?:e|ing)|lint|benchmark)\b"
    r"|(?:^|\b(?:to|will|me|s|now|ll) )(?:re-?)?test(?:ing)?\b|运行|执行|実行"
)
_LOOKS = (
    r"(?i)\b(?:re-?)?(?:check(?:ing)?|read(?:ing)?|look(?:ing)?|view|inspect|examine|see|review"
    r"|open|print|list|search|grep)\b|检查|查看"
)
_CHANGES = (
    r"(?i)\b(?:edit|patch|fix|add|insert|revert|install|adjust|correct|implement|switch)"
    r"(?:ed|ing)?\b|\b(?:chang|updat|remov|replac|delet|renam|mov|restor|creat|rewrit|writ|upgrad)"
    r"(?:e|ed|ing)\b|\b(?:modif|appl)(?:y|ied|ying)\b|\b(?:re)?wrote\b|修改|修复|添加"
)

# No list has every verb for an edit, so any verb in the past tense counts, but for those below.
_DEED = (
    r"(?i)(?:^|[.;:] |\bI(?:['’]ve| have)? )(?:(?:just|also|then|now) )?"
    r"([a-z]{2,20}(?<!e)ed|made|put|set|split|cut|undid|took) (?!again\b)"
)
_OBSERVED = frozenset(
    (
        *("checked", "rechecked", "looked", "viewed", "inspected", "examined", "reviewed"),
        *("opened", "printed", "listed", "searched", "grepped", "noticed", "waited", "wanted"),
        *("tested", "executed", "verified", "confirmed", "tried", "retried"),
        *("expected", "unexpected", "failed", "passed", "crashed", "timed", "unchanged"),
    )
)


class Gist(NamedTuple):
    text: str
    words: bytes  # those that carry its meaning, in order
    length: int  # the number of those words
    marks: bytes  # their digits and signs, which adding plain words leaves as they are
    lookup_keys: tuple[bytes, ...]  # Texts that say the same thing share one of these.
    is_slight: bool  # too short to tell a repeat from a stock phrase

    def says_same_as(self, other: "Gist") -> bool:
        return self.words == other.words or (self.marks == other.marks and _is_padded(self, other))


def gist_of(text: str) -> Gist:
    plain = text.lower()
    if not plain.isascii():
        plain = plain.replace("’", "'")
        for mark in "“”—–…。，、；：？！":
            plain = plain.replace(mark, " ")
    words = plain.replace("! ", " ").rstrip("!").encode().translate(_PUNCTUATION, b"'").split()
    kept = list(filterfalse(_FILLER.__contains__, words))
    is_slight = not kept or (len(words) < FEWEST_WORDS and not regex(_UNSPACED).search(plain))
    joined = b" ".join(kept)
    may_be_padded = len(kept) >= _WORDS_PER_EXTRA
    ends = (b"^" + b" ".join(kept[:4]), b"$" + b" ".join(kept[-4:])) if may_be_padded else ()
    marks = joined.translate(None, _LETTERS)
    return Gist(text, joined, len(kept), marks, (joined, *ends), is_slight)


def speaks_of_running(text: str) -> bool:
    return bool(regex(_RUNS).search(text))


def speaks_of_looking(text: str) -> bool:
    return bool(regex(_LOOKS).search(text))


def speaks_of_changing(text: str) -> bool:
    return bool(regex(_CHANGES).search(text))


def reports_change(text: str) -> bool:
    deeds = regex(_DEED).findall(text)
    return speaks_of_changing(text) or not _OBSERVED.issuperset(map(str.lower, deeds))


def _is_padded(one: Gist, other: Gist) -> bool:
    """Whether one is the other with a few plain words put in."""
    short, long = (one, other) if one.length < other.length else (other, one)
    spare = long.length - short.length
    if not 0 < spare <= short.length // _WORDS_PER_EXTRA:
        return False
    wanted = short.words.split()[::-1]
    extras = set()
    for word in long.words.split():
        if wanted and word == wanted[-1]:
            wanted.pop()
        elif spare and word.isalpha() and len(word) > 2 and word not in _PIVOTS:
            extras.add(word.decode())
            spare -= 1
        else:
            return False
    # A name has a capital, or a mark beside it.
    return extras <= {word.rstrip(".,;") for word in long.text.split()}
