"""The kinds of thing that have an id. An id is its kind's letter and a number, as in `t3`."""

from enum import StrEnum


class Kind(StrEnum):
    THOUGHT = "t"
    RECORD = "r"
    ASSUMPTION = "a"
    OBJECTION = "o"
    DISCONFIRMING_TEST = "d"
    QUESTION = "q"
    CRITERION = "c"
    MILESTONE = "m"
    PLAN_STEP = "p"
    FINDING = "f"

    @property
    def label(self) -> str:
        """Its name in replies and exports, such as `plan step`."""
        return self.name.lower().replace("_", " ")


# Items that thoughts raise. They belong to a chain.
RAISED_ITEMS = (Kind.ASSUMPTION, Kind.OBJECTION, Kind.DISCONFIRMING_TEST, Kind.QUESTION)
# Items of the goal and the plan. They belong to the whole session.
SESSION_ITEMS = (Kind.CRITERION, Kind.MILESTONE, Kind.PLAN_STEP)
ITEM_KINDS = (*RAISED_ITEMS, *SESSION_ITEMS)
# Items that put a thought to the test.
CHALLENGES = (Kind.OBJECTION, Kind.DISCONFIRMING_TEST)
# Items that cast doubt on a thought while they are open.
DOUBTS = (Kind.ASSUMPTION, *CHALLENGES)
# What a thought can depend on.
PREMISES = (Kind.THOUGHT, Kind.RECORD, Kind.ASSUMPTION)
# What `refutes` can show to be false. On an objection, `refutes` acts as `resolves`.
REFUTABLE = (Kind.THOUGHT, Kind.ASSUMPTION, Kind.DISCONFIRMING_TEST)

# Calling `Kind(letter)` is several times slower, and every thought asks many times.
_BY_LETTER = {kind.value: kind for kind in Kind}
_RANK = {kind.value: rank for rank, kind in enumerate(Kind)}


def kind_of(some_id: str) -> Kind:
    return _BY_LETTER[some_id[0]]


def number_of(some_id: str) -> int:
    return int(some_id[1:])


def id_order(some_id: str) -> tuple[int, int]:
    """Sort key: thoughts first, then the other kinds, each by number."""
    return _RANK[some_id[0]], int(some_id[1:])
