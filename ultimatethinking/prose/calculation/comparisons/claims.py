"""Finds the ratio, percentage or points that a sentence claims for a before and an after."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ultimatethinking.prose.calculation.comparisons.bases import names_another_base
from ultimatethinking.prose.calculation.comparisons.pairs import Pair, pair_around
from ultimatethinking.prose.calculation.comparisons.quantities import Form, Quantity
from ultimatethinking.prose.surroundings import regex, word_set

_SPEED = word_set("faster quicker slower speedup slowdown speed")
_GAIN = word_set("improvement improved improves better gain boost win")
_MERIT = _GAIN | {"worse", "regression"}
FALL = word_set("reduction reduced reduces decrease decreased drop dropped fell cut shrank")
FALL |= word_set("cutting reducing")
RISE = word_set("increase increased increases rise rose growth grew jump jumped")
SAVING = word_set("saving savings saved saves cheaper")
_SIZE = word_set("smaller larger bigger")
_AMOUNT = word_set("less fewer more lower higher shorter longer up down")
_NEUTRAL = word_set("change difference delta ratio factor")
_OF_ITSELF = FALL | RISE | _SIZE | _AMOUNT | _NEUTRAL | SAVING
_CHANGE_WORDS = _SPEED | _MERIT | _OF_ITSELF
# All that may stand between a pair and its claim, besides the words for a change.
_JOINING = word_set(
    "a an the so or i e which that this it s is was are now thus hence for makes making means "
    "meaning representing represents giving by of net relative improving"
)
_POINTS_BACK = word_set("that this so") | _SPEED | _MERIT | _NEUTRAL | FALL | RISE
_PUNCTUATION = r"(?:[-=]>|[\s(),:;.'’*=≈—→⇒|-])+"
_NEW_SENTENCE = r"\n|(?<!i\.e)\. "
_CLOSES_PAIR = (
    r" (?:\([a-z ]+\)|(?:on|with|for|in|after)(?: [a-z-]+){1,3}(?=,| \()"
    r"|(?:per|an?) [a-z]+(?=,| \()|after(?! an? $| $)|before|previously|originally|now|without"
    r"|(?!and|but|total|overall)[a-z]+(?= \())"
)
_OPENS_PAIR = r"(?:[ ,:—-]|\()*(?:(?:going|down|up|dropping|falling|rising) )?(?:from |before: )?$"
# Inside its bracket a pair may have a label: "32% faster (cold start: 628 ms vs 932 ms)".
_LABEL = r"(?<=\()[a-z]+(?: [a-z]+)?: $"
_LEADS_TO_BASE = (
    r" (?:than|from|over|vs\.?) (?:the )?(?:(?:old|previous|original|earlier|baseline)(?: of)? )?"
)
# What a claim that comes before its pair is measured in, or from.
_IN_A_MEASURE = r"^ in(?: (?!from)[a-z-]+){1,3}"
_THAN_A_BASE = (
    r" than(?: (?!from)[a-z-]+){1,3}"
    r"| (?:over|vs\.?|against|(?:compared|relative) to) (?:the )?"
    r"(?:baseline|main|(?:old|original|previous)(?: (?!from)[a-z]+)?)"
)
_EARLIER_STATE = r"\b(?:before|was|baseline|main|old|original|previous|earlier)"
# After a claim, these end the phrase. Any other word may name another thing that it is about.
_ENDS_CLAIM = (
    r"\s*(?:$|[).,;:!(—\n|✓✅]|-\s|(?:and|but|so|which|because|thanks|after|now|as|with)\b"
    r"|(?:than|over|vs\.?|from) (?:before|it was|(?:the )?(?:baseline|old|original|previous))\b)"
)
_TIME_WORDS = word_set("time latency runtime duration throughput speed performance p50 p95 p99")
_SPACE_WORDS = word_set("memory rss heap size")
_NEVER_COUNTED = word_set("memory rss heap cost price")
# What one sets, and does not measure. "4 → 8 workers, 1.6x faster" gives a cause and its effect.
_SETTING = (
    r"\b(?:time-?out|interval|ttl|delay|window|limit|budget|threshold|period|deadline|backoff|sleep"
    r"|debounce|poll|tick\b|retry|quota|lease\b|retention|context|dataset|epoch|model|dropout"
    r"|quality|precision from|(?:increas|decreas|lower|mov|chang|tun)ing"
    r"|buffer|cache size|heap size|chunk|block|batch|pool|worker|thread|core|cpus|gpu|node|replica"
    r"|shard|instance|process|concurren|parallel|level|version|depth|page size|input|sampl"
    r"|connection|set(?:ting)?\b|rais|bump|upgrad|scal(?:e|ing)|switch"
    r"|rang(?:e|ing)|var(?:y|ies)|doubl|halv)"
)
# Whatever was set before these words, the figures after them were measured.
_NAMES_THE_MEASURE = (
    r"\b(?:took|takes|(?:time|latency|p\d\d|throughput) (?:fell|dropped|rose|went|improved)"
    r"|(?:cuts?|reduced|improved) (?:the )?(?:latency|p\d\d|throughput|runtime))\b|^ ?after [^,]+,"
)
_MEASURED = (
    r"\b(?:fell|rose|dropped|grew|shrank|jumped|climbed|reduced|increased|decreased|improved|cut"
    r"|count|score|size|lines|errors|failures|calls|queries|allocations|total)\b"
)
# Two bare numbers that are this large and not round were measured, and are no versions or settings.
_LEAST_MEASUREMENT = 100
_LONGEST_LEAD = 40


class Claim(NamedTuple):
    quantity: Quantity
    words: frozenset[str]
    """Those that name the change: "faster", "reduction"."""


def claims_for(pair: Pair, index: int, quantities: list[Quantity]) -> Iterator[Claim]:
    """The claims just before and just after the pair that starts at this position."""
    following = quantities[index + 2 : index + 4]
    if len(following) == 2 and _is_the_difference(following[0], pair):
        del following[0]
    found = (
        _claim_before(quantities[index - 1], pair) if index else None,
        _claim_after(following[0], pair) if following else None,
    )
    return (claim for claim in found if claim and _is_about(claim, pair))


def claim_between(first: Quantity, quantity: Quantity, last: Quantity) -> tuple[Pair, Claim] | None:
    """As in "20 ms is 5x faster than 100 ms"."""
    base = regex(rf"((?: [a-z]+)?){_LEADS_TO_BASE}").fullmatch(quantity.after)
    if not base or regex(_NEW_SENTENCE).search(quantity.before):
        return None
    words = {*_split(quantity.before), *_split(base[1])}
    if not words <= _JOINING | _CHANGE_WORDS or not regex(_ENDS_CLAIM).match(last.after):
        return None
    pair, claim = pair_around(first, last), Claim(quantity, frozenset(words & _CHANGE_WORDS))
    # "64 KB is 20% better than 4 KB" compares two settings by their effect.
    is_direct = claim.words and claim.words.isdisjoint(_MERIT)
    return (pair, claim) if pair and is_direct and _is_about(claim, pair) else None


def _is_the_difference(quantity: Quantity, pair: Pair) -> bool:
    """As the 40 ms in "80 → 40 ms (-40 ms, 2x)"."""
    gap = abs(pair.first.value * pair.factors[0] - pair.second.value)
    return quantity.form is Form.PLAIN and quantity.value == gap


def _split(words: str) -> list[str]:
    return [word for word in regex(_PUNCTUATION).split(words) if word]


def _claim_after(quantity: Quantity, pair: Pair) -> Claim | None:
    closing = regex(_CLOSES_PAIR).match(quantity.before)
    between = quantity.before[closing.end() if closing else 0 :]
    words = set(_split(between))
    if pair.is_loose:
        words -= set(_split(pair.subject)) - {"so"} - _CHANGE_WORDS  # "so the parser is 5x faster"
    if not words <= _JOINING | _CHANGE_WORDS:
        return None
    if regex(_NEW_SENTENCE).search(between) and words.isdisjoint(_POINTS_BACK):
        return None
    named, rest = _change_named_after(quantity, pair, pair.subject)
    if "|" in between and not named & _SPEED:
        return None  # The next cell may be about something else.
    if pair.is_loose and ("so" not in words or not regex(r"\s*(?:$|[.\n])").match(rest)):
        return None
    if not regex(_ENDS_CLAIM).match(rest) and not regex(_OPENS_PAIR).match(rest):
        return None
    if names_another_base(rest, pair) or _says_when(pair, between):
        return None
    return Claim(quantity, frozenset(words & _CHANGE_WORDS | named))


def _says_when(pair: Pair, between: str) -> bool:
    """In "From 9 to 11 traffic rose 40%" the word after the pair is the subject of a new clause."""
    opens_clause = regex(r"(?:^|[.,;:\n] ?|\b(?:and|but|so) )from $").search(pair.first.before)
    verb = regex(r"(?: (?:is|was|are))? ([a-z]+)(?: by)? ").fullmatch(between)
    return bool(opens_clause and verb and verb[1] in _CHANGE_WORDS)


def _claim_before(quantity: Quantity, pair: Pair) -> Claim | None:
    named, rest = _change_named_after(quantity, pair, quantity.before[-_LONGEST_LEAD:])
    # The pair explains the claim here, so what the change is "in" need not be named again.
    rest = regex(_IN_A_MEASURE).sub("", rest)
    if base := regex(_THAN_A_BASE).match(rest):
        rest = rest[base.end() :]
        if pair.order and not regex(_EARLIER_STATE).search(base[0]):
            return None  # "5x faster than nginx (50 → 20 ms)" gives our own before and after.
        # With words of its own the pair may be one step: "than the original (this pass: 5 → 2 s)".
        if not base[0].endswith(" before") and not regex(r"[ (:—-]+(?:from )?").fullmatch(rest):
            return None
    opening = regex(_OPENS_PAIR).match(regex(_LABEL).sub("", rest))
    if not opening or not regex(r"[(:—]|from").search(rest):
        return None
    lead = regex(r"[a-z]+(?:[ -][a-z]+){0,4}:? (?:an? )?$").search(quantity.before)
    words = _split(lead[0]) if lead else []
    if not {"least", "most", "over", "than", "to", "under"}.isdisjoint(words[-2:]):
        return None
    return Claim(quantity, frozenset(_CHANGE_WORDS.intersection(words) | named))


def _change_named_after(quantity: Quantity, pair: Pair, subject: str) -> tuple[set[str], str]:
    """The words for the change that follow a claim, and what is left after them.

    Words that only repeat the subject are passed over: "latency fell ..., a cut in latency".
    """
    own = set(regex(r"\w+").findall(subject)) | {"in", "the", "as", "fast", "relative"}
    if "time" in pair.kinds:
        own |= _TIME_WORDS
    named, position = set(), 0
    while word := regex(r"[ -]([a-z]+)").match(quantity.after, position):
        if word[1] in _CHANGE_WORDS:
            named.add(word[1])
        elif word[1] not in own or word[1] in ("from", "to", "of", "and"):
            break
        position = word.end()
    rest = quantity.after[position:]
    # A dangling "in" or "the" introduces a thing that the sentence has not named.
    dangling = regex(r" (?:in(?: the)?|the)$").search(quantity.after, 0, position)
    return named, dangling[0] + rest if dangling else rest


def _is_about(claim: Claim, pair: Pair) -> bool:
    """Whether the claim describes the pair, and not some effect that the change had."""
    quantity, words = claim
    form = Form.FACTOR if "factor" in words and quantity.form is Form.PLAIN else quantity.form
    if form in (Form.PLAIN, Form.UNKNOWN) or not quantity.value:
        return False
    if pair.is_loose and (form is not Form.FACTOR or quantity.start < pair.first.start):
        return False
    if form is Form.PERCENT and not (words or quantity.sign):
        return False  # "4 GB → 6 GB (75%)" may give a share of the limit.
    if form in (Form.POINTS, Form.BASIS_POINTS) and not (pair.is_percent or pair.is_bare):
        return False
    subject, is_timed = pair.subject, "time" in pair.kinds
    if ((is_timed or pair.is_percent) and words & _SIZE) or (
        "cheaper" in words and pair.kinds.isdisjoint("$€£")
    ):
        return False
    is_setting = regex(_SETTING).search(regex(_NAMES_THE_MEASURE).split(subject)[-1])
    if is_setting and (pair.is_bare or not words or words - _OF_ITSELF or words & SAVING):
        return False
    if _points_the_other_way(words, pair) or _names_another_measure(claim, pair):
        return False
    if pair.is_bare:
        is_counted = regex(_MEASURED).search(subject) or (
            "went" in subject and words & (RISE | FALL)
        )
        return _is_measured(pair) or (not words & _SPEED and bool(is_counted))
    return is_timed or not words & _SPEED


def _points_the_other_way(words: frozenset[str], pair: Pair) -> bool:
    """A rise that is called a drop, or more bytes that are called a gain, had that effect."""
    if pair.growth > 0:
        is_cost = not (pair.is_percent or pair.is_bare or pair.is_rate)
        return bool(words & FALL or (is_cost and words & _GAIN))
    return pair.growth < 0 and bool(words & RISE) and "time" not in pair.kinds


def _names_another_measure(claim: Claim, pair: Pair) -> bool:
    """In "latency rose 30% from 100 to 200 users" the pair says when, and not by how much."""
    if claim.quantity.start > pair.first.start or pair.is_bare:
        return False
    lead = set(_split(regex(r"[.,;\n]").split(claim.quantity.before)[-1]))
    noun = "" if pair.kinds else pair.second.noun
    if noun and noun not in lead and (lead & _NEVER_COUNTED or regex(_SETTING).match(noun)):
        return True  # "Cost grew 16x, from 100 to 400 nodes" does not count the nodes.
    return not lead.isdisjoint(_SPACE_WORDS if "time" in pair.kinds else _TIME_WORDS)


def _is_measured(pair: Pair) -> bool:
    values = (pair.first.value, pair.second.value)
    is_round = all(value % 50 == 0 or int(value).bit_count() == 1 for value in values)
    is_named = not _TIME_WORDS.isdisjoint(regex(r"\w+").findall(pair.subject))
    return is_named or (min(values) >= _LEAST_MEASUREMENT and not is_round)
