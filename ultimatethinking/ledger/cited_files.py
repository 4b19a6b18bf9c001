"""Which thoughts of a chain watch which file, kept up at a cost that does not grow with it."""

from dataclasses import dataclass, field
from itertools import takewhile

from ultimatethinking.ledger.model import Chain, Node

CitedFile = tuple[str | None, str]  # a mark's folder, if it names one, and its path


@dataclass(slots=True)
class CitedFiles:
    # The ids of the thoughts that cite each file, oldest first. The file cited last comes last.
    thoughts: dict[CitedFile, dict[str, None]] = field(default_factory=dict)
    # Each file's size and times, when its marks were last found to be up to date.
    stamps: dict[CitedFile, object] = field(default_factory=dict)
    last_closing: Node | None = None  # the latest thought that concludes or ends the chain
    _seen: int = -1  # the order of the last thought filed

    @classmethod
    def of(cls, chain: Chain, code: str) -> "CitedFiles":
        """From the marks that the check with this code has noted."""
        cited: CitedFiles = chain.derived.get(code) or chain.derived.setdefault(code, cls())
        unseen = takewhile(lambda node: node.order > cited._seen, reversed(chain.thoughts.values()))
        for node in reversed(list(unseen)):
            cited._seen = node.order
            if node.ends_chain or node.category == "conclusion":
                cited.last_closing = node
            for mark in node.memos.get(code, ()):
                cited._add(chain, node, (mark.get("folder"), mark["path"]))
        return cited

    def _add(self, chain: Chain, node: Node, file: CitedFile) -> None:
        """It also drops some of what has left the window, so that memory stays bounded."""
        citing = self.thoughts[file] = self.thoughts.pop(file, {})
        citing[node.id] = None
        while (oldest := next(iter(citing))) not in chain.thoughts:
            del citing[oldest]
        first = next(iter(self.thoughts))
        if next(reversed(self.thoughts[first])) not in chain.thoughts:
            del self.thoughts[first]
            self.stamps.pop(first, None)
