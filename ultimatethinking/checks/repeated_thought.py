from collections.abc import Hashable, Iterator
from itertools import islice

from ultimatethinking.ledger.chain_index import ChainIndex, index_of
from ultimatethinking.ledger.model import Chain, Node
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.prose.gist import (
    FEWEST_WORDS,
    Gist,
    gist_of,
    reports_change,
    speaks_of_changing,
    speaks_of_looking,
    speaks_of_running,
)

_CANDIDATES = 4  # of those that begin, or end, with the same words
_LOOK_BACK = 40  # thoughts, in which to see whether anything happened between the rounds
_RUN_AGAIN = {"thought": "Now I will run the failing tests again."}

_Said = tuple[Node, Gist]


class RepeatedThought(Check):
    code = "repeated-thought"
    level = "warning"
    description = (
        "A loop: a thought says what an earlier one on the same branch of the chain said, and "
        "adds no evidence, item or link. A re-run is no loop. So a thought that runs or edits "
        "something is reported from its third round, if nothing new was said since the second. "
        "One that looks at something passes after a thought that speaks of an edit, and any "
        "other passes once. Case, punctuation, filler words and a few added words are "
        "overlooked. One word in place of another may be a different name, so a paraphrase "
        f"passes, as do a revision, a closing restatement and fewer than {FEWEST_WORDS} words."
    )
    fires_on = (
        (
            {"thought": "I need to work out why the import fails."},
            {"thought": "Open the build log."},
            {"thought": "OK, I still need to work out why this import fails."},
        ),
        (_RUN_AGAIN, _RUN_AGAIN, _RUN_AGAIN),
    )
    silent_on = (
        (_RUN_AGAIN, {"thought": "The key lacks the tenant, so add it."}, _RUN_AGAIN),
        ({"thought": "Shard 1 answers in 4 ms."}, {"thought": "Shard 2 answers in 31 ms."}),
        (
            {"thought": "Check the billing module for unused imports."},
            {"thought": "Check the search module for unused imports."},
        ),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        node = node_of(thought)
        chain = ledger_of(view).chains[node.chain]
        index = index_of(chain, self.code, _file)
        filed = _by_key(node)
        alike = {
            earlier
            for key, (_, gist) in filed.items()
            for earlier, earlier_gist in index.newest(key, _CANDIDATES)
            if gist.says_same_as(earlier_gist)
        }
        index.add_newest(node, filed)
        if not alike or node.revises or node.resolves or node.refutes or node.ends_chain:
            return
        rounds = sorted(
            (earlier for earlier in alike if _adds_nothing(node, earlier)),
            key=lambda earlier: -earlier.order,
        )
        if rounds and _is_loop(chain, node, rounds):
            last = rounds[0]
            fate = "" if last.active else f", which was {last.status}"
            yield Finding(
                f"{node.id} repeats {last.id}{fate}: act on what you have, get new "
                "evidence, or end the chain.",
                about=[node.id, last.id],
            )


def _file(index: ChainIndex[_Said], chain: Chain, node: Node) -> None:
    index.add(node, _by_key(node))


def _by_key(node: Node) -> dict[Hashable, _Said]:
    gist = gist_of(node.text)
    return {} if gist.is_slight else dict.fromkeys(gist.lookup_keys, (node, gist))


def _is_loop(chain: Chain, node: Node, rounds: list[Node]) -> bool:
    """`rounds` are the earlier thoughts that said the same, newest first."""
    is_third_round = len(rounds) > 1
    if speaks_of_running(node.text) or speaks_of_changing(node.text):
        return is_third_round and not any(
            not gist.is_slight or reports_change(gist.text) for gist in _news(chain, rounds)
        )
    if is_third_round and not speaks_of_looking(node.text):
        return True
    return not any(reports_change(gist.text) for gist in _news(chain, rounds))


def _news(chain: Chain, rounds: list[Node]) -> list[Gist]:
    """What has been said since the last round that was not also said in the round before."""
    last, before_last = rounds[0], rounds[:2][-1]
    since: list[Gist] = []
    known: set[bytes] = set()
    for node in islice(reversed(chain.thoughts.values()), 1, _LOOK_BACK):
        if node.order <= before_last.order:
            break
        if node.order > last.order:
            since.append(gist_of(node.text))
        elif node is not last:
            known.add(gist_of(node.text).words)
    return [gist for gist in since if gist.words not in known]


def _adds_nothing(node: Node, earlier: Node) -> bool:
    return (
        node.branch == earlier.branch
        and node.number != earlier.number  # the same step, sent again
        and earlier.status != "stale"  # saying it again on other grounds is the repair
        and node.category in (None, earlier.category)
        and set(node.references) <= {earlier.id, *earlier.references}
        and set(node.prose()[1:]) <= set(earlier.prose())
    )
