"""What applying events changed."""

from dataclasses import dataclass, field

from ultimatethinking.ledger.model import Item, LoggedFinding, Node


@dataclass(slots=True)
class Effects:
    added: list[Node] = field(default_factory=list)
    opened: list[Item] = field(default_factory=list)
    findings: list[LoggedFinding] = field(default_factory=list)
    stale: set[str] = field(default_factory=set)
    reopened: set[str] = field(default_factory=set)
    # Every node whose status may have changed, so that a store can keep its index in step.
    touched: dict[str, Node] = field(default_factory=dict)
    # The ids of nodes and items whose cards must be made again for any other reason.
    amended: set[str] = field(default_factory=set)
    withdrew_links_sent: bool = False  # so other sessions must be told
    goal_changed: bool = False  # the goal or the plan was set
