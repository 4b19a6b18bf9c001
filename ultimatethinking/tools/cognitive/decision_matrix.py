from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Annotated, Literal

from annotated_types import Ge
from pydantic import Field

from ultimatethinking.analysis.decisions import BEST_SCORE, Criterion, Decision, Option, plain
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.model import Json, same_text_key
from ultimatethinking.plugin import Continued, Outcome, Record, Refusal, View
from ultimatethinking.prose.text import listed, shorten
from ultimatethinking.tools.arguments.types import Arguments, Id
from ultimatethinking.tools.base import Intent
from ultimatethinking.tools.cognitive.base import CognitiveTool

_MOST_FAULTS = 10


class CriterionInput(Arguments):
    name: str
    weight: Annotated[float, Ge(0)] = 1
    kind: Literal["rating", "benefit", "cost"] = Field(
        "rating", description="rating (default): 0-10. benefit, cost: raw measurements"
    )


class OptionInput(Arguments):
    name: str
    scores: list[float] | dict[str, float] = Field(description="One per criterion, in order")


class MatrixInput(Arguments):
    criteria: list[CriterionInput]
    options: list[OptionInput]
    references: list[Id] | None = Field(None, description="Ids the scores rest on")


class DecisionMatrix(CognitiveTool[MatrixInput]):
    name = "decision_matrix"
    description = (
        "Use to choose among options on several criteria. Ranks by weighted mean, and gives the "
        "weights at which the winner flips."
    )
    intent = Intent.WRITE
    Input = MatrixInput

    def run(self, view: View, args: MatrixInput) -> Outcome:
        if faults := list(_faults(args)):
            rest = len(faults) - _MOST_FAULTS
            more = f"; and {rest} more" if rest > 0 else ""
            raise Refusal(f"{'; '.join(faults[:_MOST_FAULTS])}{more}.")
        criteria = [Criterion(c.name, plain(c.weight), c.kind) for c in args.criteria]
        options = [Option(o.name, _in_order(o, args.criteria)) for o in args.options]
        decision = Decision(criteria, options)
        result = decision.as_reply()
        inputs = {"criteria": list(map(asdict, criteria)), "options": list(map(asdict, options))}
        data = inputs | result | decision.workings()
        record = Record(_summary(result), references=args.references or (), data=data)

        def answer(effects: Effects) -> Outcome:
            logged = effects.added[-1]
            if logged.active:
                return Outcome(result)
            note = f"This record is stale: it rests on {logged.stale_from}, which has fallen."
            return Outcome(result | {"note": note})

        return Continued(events=[record], then=answer)


def _summary(result: Json) -> str:
    figures = {each["score"] for each in result["ranking"]}
    # As few digits as keep different scores apart, so that a narrow win does not read as a tie.
    enough = (n for n in range(3, 17) if len({f"{x:.{n}g}" for x in figures}) == len(figures))
    digits = next(enough, 17)
    scores = [f"{shorten(e['name'], 60)} {e['score']:.{digits}g}" for e in result["ranking"]]
    outcome = f"{shorten(result['winner'], 60)} wins" if result["winner"] else "a tie"
    return f"Decision: {outcome} ({listed(scores)})."


def _in_order(option: OptionInput, criteria: Sequence[CriterionInput]) -> list[float]:
    if isinstance(option.scores, list):
        return [plain(score) for score in option.scores]
    keyed = {same_text_key(name): score for name, score in option.scores.items()}
    return [plain(keyed[same_text_key(criterion.name)]) for criterion in criteria]


def _faults(args: MatrixInput) -> Iterator[str]:
    yield from _twins("criteria", [criterion.name for criterion in args.criteria])
    yield from _twins("options", [option.name for option in args.options])
    if not any(criterion.weight for criterion in args.criteria):
        yield "criteria all have weight 0: give at least one a weight above 0"
    for index, option in enumerate(args.options):
        field = f"options[{index}].scores ({shorten(option.name, 30)})"
        if mismatches := list(_mismatches(field, option, args.criteria)):
            yield from mismatches
            continue
        for criterion, score in zip(args.criteria, _in_order(option, args.criteria), strict=True):
            if criterion.kind == "rating" and not 0 <= score <= BEST_SCORE:
                yield (
                    f"{field} has {score} for the rating {_names([criterion.name])}: pass 0 to "
                    f"{BEST_SCORE}, or set its kind to benefit or cost"
                )


def _mismatches(
    field: str, option: OptionInput, criteria: Sequence[CriterionInput]
) -> Iterator[str]:
    names = [criterion.name for criterion in criteria]
    if isinstance(option.scores, list):
        missing = names[len(option.scores) :]
        if len(option.scores) > len(names):
            yield f"{field} has more scores than there are criteria: pass {len(names)}"
    else:
        wanted, given = set(map(same_text_key, names)), set(map(same_text_key, option.scores))
        missing = [name for name in names if same_text_key(name) not in given]
        yield from _twins(field, list(option.scores))
        if unknown := [name for name in option.scores if same_text_key(name) not in wanted]:
            yield f"{field} has {_names(unknown)}, which is no criterion: use their names"
    if missing:
        yield f"{field} has no score for {_names(missing)}: pass one for each criterion"


def _twins(field: str, names: list[str]) -> Iterator[str]:
    counts = Counter(map(same_text_key, names))
    if twins := [name for name, count in counts.items() if count > 1]:
        yield f"{field} has {_names(twins)} more than once: give each its own name"


def _names(names: list[str]) -> str:
    return listed([repr(shorten(name, 30)) for name in names])
