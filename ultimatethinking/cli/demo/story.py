"""The calls of the demo. Only the calls are scripted: every reply comes from the server."""

from dataclasses import dataclass
from typing import Any

from ultimatethinking.ledger.model import Json

_TOTAL_THOUGHTS = 10


@dataclass(frozen=True)
class Step:
    tool: str
    arguments: Json
    heading: str | None = None


def _think(number: int, text: str, heading: str | None = None, **fields: Any) -> Step:
    arguments = {
        "thought": text,
        "thoughtNumber": number,
        "totalThoughts": _TOTAL_THOUGHTS,
        "nextThoughtNeeded": number < _TOTAL_THOUGHTS,
    }
    return Step("sequential_thinking", arguments | fields, heading)


FIRST_DAY = (
    Step(
        "create_thinking_session",
        {
            "goalTitle": "Find out why checkout times out at peak",
            "criteria": ["The cause is shown by a measurement", "A fix is chosen"],
        },
        "A goal",
    ),
    _think(
        1,
        "At peak, 900 req/s × 0.35 s = 215 requests are in flight, and the pool holds 250.",
        "A slip is caught",
        category="analysis",
        evidence=["The dashboard shows 900 req/s and a mean of 0.35 s at noon"],
    ),
    _think(
        2,
        "At peak, 900 req/s × 0.35 s = 315 requests are in flight: more than the pool's 250.",
        category="analysis",
        isRevision=True,
        revisesThought=1,
        evidence=["The dashboard shows 900 req/s and a mean of 0.35 s at noon"],
    ),
    _think(
        3,
        "The pool is simply too small for the traffic.",
        "A conclusion is built on an assumption",
        category="hypothesis",
        confidence=70,
        references=["t2"],
        assumptions=["The database has room for more connections"],
    ),
    _think(
        4,
        "Raise the pool to 400 connections.",
        category="conclusion",
        references=["t3"],
        resolves=["c2"],
    ),
    _think(
        5,
        "The database already runs at its connection limit.",
        "The premise falls, and takes the conclusion with it",
        category="verification",
        refutes=["a1"],
        evidence=["max_connections is 260, and 258 are in use at noon"],
    ),
    Step("completeness_check", {}, "A finish is refused"),
    _think(
        6,
        "Each request may be holding its connection while it waits for the payment provider.",
        "Another line is tried, and tested",
        category="hypothesis",
        confidence=60,
        branchFromThought=2,
        branchId="held-connections",
        references=["t2", "t5"],
        disconfirmingEvidence=["Connections are busy with queries for most of a request"],
    ),
    _think(
        7,
        "A connection sits idle in its transaction for 0.28 / 0.35 = 80% of a request.",
        category="verification",
        branchId="held-connections",
        references=["t6"],
        resolves=["t6", "d1", "c1"],
        evidence=["Traces at noon: 0.28 s idle in transaction, during the payment call"],
    ),
    Step(
        "decision_matrix",
        {
            "criteria": [
                {"name": "Removes the cause", "weight": 3},
                {"name": "Days of work", "weight": 1, "kind": "cost"},
                {"name": "Safe to ship", "weight": 2},
            ],
            "options": [
                {"name": "Commit before paying", "scores": [9, 2, 6]},
                {"name": "Add a pooler", "scores": [4, 3, 7]},
                {"name": "Buy a larger database", "scores": [3, 1, 9]},
            ],
            "references": ["t6", "t7"],
        },
        "The options are weighed",
    ),
    _think(
        8,
        "Commit before calling the payment provider, which frees the connection.",
        category="conclusion",
        confidence=80,
        branchId="held-connections",
        reasoning="Then only 900 req/s × 0.07 s = 63 connections are needed at peak.",
        references=["t6", "t7", "r2"],
        resolves=["c2"],
        counterArguments=["A crash between the commit and the payment leaves an unpaid order"],
    ),
    _think(
        9,
        "Orders are committed as pending, and the existing sweeper cancels those left unpaid.",
        category="verification",
        branchId="held-connections",
        resolves=["o1"],
        evidence=["Killed a worker mid-payment on staging: the order was cancelled"],
    ),
    _think(
        10,
        "Ship the early commit, and leave the pool as it is.",
        "The finish is earned",
        category="action",
        branchId="held-connections",
        references=["t8"],
    ),
    Step("completeness_check", {}),
)

# A new server process and a new session, as when a new conversation starts.
SECOND_DAY = (
    _think(
        1,
        "Refunds time out at peak. The database probably has room for more connections.",
        "The next day, a dead end is recalled",
        totalThoughts=2,
    ),
    _think(
        2,
        "The database is at its limit, so refunds must commit before they call the provider too.",
        isRevision=True,
        revisesThought=1,
        totalThoughts=2,
        nextThoughtNeeded=False,
        evidence=["Traces of refunds: 0.31 s idle in transaction, during the provider's call"],
        openQuestions=["Does any other job call the provider inside a transaction?"],
    ),
)
