"""What an agent reads to pick the thread up again. Nothing fallen is shown as standing."""

from collections import Counter
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import TypeVar

from ultimatethinking.analysis.entries import entry, mark
from ultimatethinking.analysis.observations import cited_commands
from ultimatethinking.graph.load import loads
from ultimatethinking.ledger.goals import describe_goal
from ultimatethinking.ledger.kinds import CHALLENGES, Kind
from ultimatethinking.ledger.model import Item, Json, Node
from ultimatethinking.ledger.qualified_ids import settler_order
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.prose.text import shorten

T = TypeVar("T")

DEFAULT_HIGHLIGHTS = 5
DEFAULT_BYTES = 4000
_MUCH_LOAD = 3  # With this much load, a thought with no category is a highlight.
_MOST_ENTRIES = 10
_MOST_TAGS = 5
_MOST_COMMANDS = 5
# Criteria and milestones are missing here because they are shown in the goal.
_URGENCY = (*CHALLENGES, Kind.PLAN_STEP, Kind.ASSUMPTION, Kind.QUESTION)


class _Survey:
    """The window's thoughts, sorted out in one pass, newest first."""

    def __init__(self, ledger: Ledger, load: dict[str, int]) -> None:
        self.categories: Counter[str] = Counter()
        self.tags: Counter[str] = Counter()
        self.confidences: list[int] = []
        self.citing_runs: list[Node] = []
        self.fallen: dict[str, list[Node]] = {"revised": [], "refuted": [], "stale": []}
        # Each with its importance: the present chain's first, then by rank, load and recency.
        self.highlights: list[tuple[tuple[bool, int, int, int], Node]] = []
        present = ledger.chain.id if ledger.chain else None
        for node in reversed(ledger.thoughts.values()):
            fields = node.fields
            if "category" in fields:
                self.categories[fields["category"]] += 1
            if "tags" in fields:
                self.tags.update(fields["tags"])
            if node.receipts:
                self.citing_runs.append(node)
            if not node.active:
                self.fallen[node.status].append(node)
                continue
            if "confidence" in fields:
                self.confidences.append(fields["confidence"])
            carried = load[node.id]
            if rank := _rank(node, carried):
                importance = (node.chain == present, rank, carried if rank < 3 else 0, node.order)
                self.highlights.append((importance, node))


def _rank(node: Node, load: int) -> int:
    """Higher is more of a highlight: a conclusion, a closing thought, an insight, much load."""
    if category := node.category:
        return 4 if category == "conclusion" else 2 if category == "insight" else 0
    return 3 if node.ends_chain else int(load >= _MUCH_LOAD)


def summarize(ledger: Ledger, most_highlights: int) -> Json:
    last = ledger.last_thought
    load = loads(ledger)
    survey = _Survey(ledger, load)
    confidences = survey.confidences
    omitted: dict[str, int] = {}

    def listing(name: str, found: Sequence[T], describe: Callable[[T], object], most: int) -> Json:
        if len(found) > most:
            omitted[name] = len(found) - most
        return {name: [describe(each) for each in found[:most]]}

    def brief(subject: Node | Item) -> Json:
        return entry(ledger, subject, 120)

    def ruled_out(subject: Node | Item) -> Json:
        return brief(subject) | dict(
            zip(("status", "by"), ledger.fate(subject.id) or (), strict=True)
        )

    stale = sorted(survey.fallen["stale"], key=lambda node: not ledger.is_conclusion(node))
    # After a compaction an agent starts again at 1, and only then asks where it was.
    interrupted = ledger.interrupted_chain
    left_behind = list(interrupted.thoughts.values()) if interrupted else []
    in_hand = left_behind + ledger.chain_thoughts()
    items = dict.fromkeys(
        [*ledger.chain_items(*_URGENCY), *ledger.items_of(ledger.grounds(left_behind))]
    )
    open_items = sorted(
        (item for item in items if ledger.item_status(item) == "open"),
        key=lambda item: (_URGENCY.index(item.kind), -load.get(item.id, 0)),
    )
    summary = {
        "thoughtCount": len(ledger.thoughts),
        "estimatedThoughts": ledger.estimated_thoughts,
        "nextThoughtNumber": last.number + 1 if last else 1,
        "categories": dict(survey.categories),
        "averageConfidence": round(sum(confidences) / len(confidences)) if confidences else None,
        "topTags": [shorten(tag, 40) for tag, _ in survey.tags.most_common(_MOST_TAGS)],
        "branchCount": len(ledger.branches),
        "goal": _goal(ledger),
        **listing(
            "highlights",
            [node for _, node in sorted(survey.highlights, key=itemgetter(0), reverse=True)],
            lambda node: entry(ledger, node, 200),
            most_highlights,
        ),
        **listing("ruledOut", _ruled_out(ledger, survey), ruled_out, _MOST_ENTRIES),
        **listing("stale", stale, lambda n: brief(n) | {"cause": n.stale_from}, _MOST_ENTRIES),
        **listing("open", open_items, brief, _MOST_ENTRIES),
        **listing("errors", ledger.open_errors(ledger.grounds(in_hand)), lambda f: f.as_reply(), 3),
        **listing("nextSteps", _next_steps(in_hand), lambda step: step, _MOST_ENTRIES),
        **listing("commands", cited_commands(survey.citing_runs), lambda run: run, _MOST_COMMANDS),
        "lastThought": last and _last_thought(ledger, last),
    }
    if interrupted:
        summary["unfinished"] = {
            "lastThought": _last_thought(ledger, interrupted.last),
            "nextThoughtNumber": interrupted.last.number + 1,
        }
    return summary | ({"omitted": omitted} if omitted else {})


def _goal(ledger: Ledger) -> Json | None:
    goal = describe_goal(ledger)
    if not goal:
        return None
    goal["title"] = shorten(goal["title"], 200)
    goal["description"] = goal["description"] and shorten(goal["description"], 300)
    for name, text in (("criteria", "text"), ("milestones", "title")):
        for part in goal.get(name, ()):
            part[text] = shorten(part[text], 120)
        if len(goal.get(name, ())) > _MOST_ENTRIES:  # It may be cut, so the unmet go first.
            goal[name].sort(key=lambda part: part["completed"])
    return goal


def _ruled_out(ledger: Ledger, survey: _Survey) -> list[Node | Item]:
    """Refuted before revised, since a refuted idea is the one not to try again. Newest first."""
    refuted: list[Node | Item] = [*survey.fallen["refuted"]]
    refuted += [
        item for item in ledger.items.values() if item.refuted_by and item.kind is Kind.ASSUMPTION
    ]
    refuted.sort(key=lambda subject: -settler_order(subject.refuted_by[0]))
    return [*refuted, *survey.fallen["revised"]]


def _next_steps(thoughts: list[Node]) -> list[Json]:
    """Those of the latest standing thought that names any, unless the chain has ended since."""
    for node in reversed(thoughts):
        if node.active and (steps := node.fields.get("nextSteps")):
            return [{"id": node.id, "text": shorten(s, 120)} | mark(node.flagged) for s in steps]
        if node.ends_chain:
            break
    return []


def _last_thought(ledger: Ledger, last: Node) -> Json:
    described = entry(ledger, last, 400)
    if last.branch:
        described["branchId"] = last.branch
    return described if last.active else described | {"status": last.status}
