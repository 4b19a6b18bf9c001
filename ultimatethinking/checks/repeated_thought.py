from collections.abc import Hashable, Iterator
from itertools import filterfalse
from typing import NamedTuple

from ultimatethinking.ledger.chain_index import ChainIndex, index_of
from ultimatethinking.ledger.model import Chain, Node
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.prose.surroundings import regex

_FEWEST_WORDS = 5
_WORDS_PER_EXTRA = 8  # one added word is overlooked for every so many that are shared
_CANDIDATES = 4  # of those that begin, or end, with the same words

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


class _Gist(NamedTuple):
    node: Node
    words: bytes  # those that carry its meaning, in order
    length: int
    marks: bytes  # all but their letters, which adding plain words leaves as it is


class RepeatedThought(Check):
    code = "repeated-thought"
    level = "warning"
    description = (
        "A thought says what an earlier one on the same branch of the chain said, and adds no "
        "evidence, item or link: a loop. Case, punctuation, filler words and a few added words "
        "are overlooked. One word in place of another may be a different name, so a paraphrase "
        f"passes, as do a revision, a closing restatement and fewer than {_FEWEST_WORDS} words."
    )
    fires_on = (
        (
            {"thought": "I need to work out why the import fails."},
            {"thought": "Open the build log."},
            {"thought": "OK, I still need to work out why this import fails."},
        ),
    )
    silent_on = (
        ({"thought": "Shard 1 answers in 4 ms."}, {"thought": "Shard 2 answers in 31 ms."}),
        (
            {"thought": "Check the billing module for unused imports."},
            {"thought": "Check the search module for unused imports."},
        ),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        node = node_of(thought)
        index = index_of(ledger_of(view).chains[node.chain], self.code, _file)
        entries = _entries(node)
        candidates = [
            (old, new)
            for key, new in entries.items()
            for old in index.newest(key, _CANDIDATES)
            if old.marks == new.marks
        ]
        index.add_newest(node, entries)
        if node.revises or node.resolves or node.refutes or node.ends_chain:
            return
        for old, new in candidates:
            if (old.words == new.words or _is_padded(old, new)) and _adds_nothing(node, old.node):
                fate = "" if old.node.active else f", which was {old.node.status}"
                yield Finding(
                    f"{node.id} repeats {old.node.id}{fate}: act on what you have, get new "
                    "evidence, or end the chain.",
                    about=[node.id, old.node.id],
                )
                return


def _file(index: ChainIndex[_Gist], chain: Chain, node: Node) -> None:
    index.add(node, _entries(node))


def _entries(node: Node) -> dict[Hashable, _Gist]:
    text = node.text.lower()
    if not text.isascii():
        text = text.replace("’", "'")
        for mark in "“”—–…。，、；：？！":
            text = text.replace(mark, " ")
    words = text.replace("! ", " ").rstrip("!").encode().translate(_PUNCTUATION, b"'").split()
    kept = list(filterfalse(_FILLER.__contains__, words))
    if not kept or (len(words) < _FEWEST_WORDS and not regex(_UNSPACED).search(text)):
        return {}
    joined = b" ".join(kept)
    gist = _Gist(node, joined, len(kept), joined.translate(None, _LETTERS))
    if len(kept) < _WORDS_PER_EXTRA:
        return {gist.words: gist}
    return {gist.words: gist, b"^" + b" ".join(kept[:4]): gist, b"$" + b" ".join(kept[-4:]): gist}


def _is_padded(one: _Gist, other: _Gist) -> bool:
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
    return extras <= {word.rstrip(".,;") for word in long.node.text.split()}


def _adds_nothing(node: Node, earlier: Node) -> bool:
    return (
        node.branch == earlier.branch
        and node.number != earlier.number  # the same step, sent again
        and earlier.status != "stale"  # saying it again on other grounds is the repair
        and node.category in (None, earlier.category)
        and set(node.references) <= {earlier.id, *earlier.references}
        and set(node.prose()[1:]) <= set(earlier.prose())
    )
