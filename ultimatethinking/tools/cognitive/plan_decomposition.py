from collections.abc import Iterator
from typing import Annotated

from annotated_types import Ge
from pydantic import Field

from ultimatethinking.analysis.decisions import exact, plain
from ultimatethinking.analysis.plans import distinct_titles, listed_steps
from ultimatethinking.analysis.schedule import Cycle, Schedule, schedule
from ultimatethinking.analysis.strategies import recommend, templates
from ultimatethinking.config import MAX_LIST_LENGTH
from ultimatethinking.ledger.drafts import NewPlan
from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Continued, Outcome, Record, Refusal, View
from ultimatethinking.prose.text import listed, shorten
from ultimatethinking.tools.arguments.types import Arguments, Percent
from ultimatethinking.tools.base import Intent, Route
from ultimatethinking.tools.cognitive.base import CognitiveTool

_TITLE_LENGTH = 60


class Step(Arguments):
    title: str
    depends_on: list[int] = Field([], description="Positions in steps, from 1")
    effort: Annotated[float, Ge(0)] = 1
    risk: Percent = Field(0, description="0-100")


class PlanInput(Arguments):
    problem: str
    steps: list[Step] | None = None


class PlanDecomposition(CognitiveTool[PlanInput]):
    name = "plan_decomposition"
    description = (
        "Use first on work with several parts. Orders your steps and finds parallel waves and the "
        "critical path. Replaces the plan; a step (p1) is open until a thought resolves it."
    )
    Input = PlanInput

    def route(self, args: PlanInput) -> Route:
        return Route(Intent.WRITE, starts=True)

    def run(self, view: View, args: PlanInput) -> Outcome:
        ledger = ledger_of(view)
        source, steps = _steps(ledger, args)
        if not steps:
            return _offer_template(args.problem)
        plan = _schedule(steps)
        titles = distinct_titles([step.title for step in steps])
        was_open = [item.id for item in ledger.open_items(Kind.PLAN_STEP)]

        def answer(_: object) -> Outcome:
            ids = [step_id for _, step_id in sorted(zip(plan.order, ledger.plan, strict=True))]
            reply = {
                "source": source,
                "steps": [
                    {"id": step_id, "title": shorten(title, _TITLE_LENGTH)}
                    | ({"completed": True} if ledger.items[step_id].completed else {})
                    for step_id, title in zip(ids, titles, strict=True)
                ],
                "order": list(ledger.plan),
                "waves": [[ids[step] for step in wave] for wave in plan.waves],
                "criticalPath": [ids[step] for step in plan.critical_path],
                "effort": plain(plan.effort),
                "dropped": [step_id for step_id in was_open if step_id not in ids],
            }
            summary = f"Plan of {listed(ids)}: {shorten(args.problem, 200)}"
            return Outcome(reply, [Record(summary, data=reply)])

        # The first numbers the steps as they were given. The second keeps those ids, and leaves
        # the plan in working order for reasoning_guidance.
        drafts = [NewPlan(titles), NewPlan([titles[step] for step in plan.order])]
        return Continued(events=drafts, then=answer)


def _steps(ledger: Ledger, args: PlanInput) -> tuple[str, list[Step]]:
    if args.steps:
        return "steps", args.steps
    titles, numbered = listed_steps(args.problem)
    if len(titles) > MAX_LIST_LENGTH:
        raise Refusal(
            f"problem lists {len(titles):,} steps, and the limit is {MAX_LIST_LENGTH}: send fewer."
        )
    if not titles:
        return "goal", [
            Step.model_construct(title=item.text) for item in ledger.open_items(Kind.CRITERION)
        ]
    return "problem", [
        Step.model_construct(title=title, depends_on=[before] if numbered and before else [])
        for before, title in enumerate(titles)
    ]


def _schedule(steps: list[Step]) -> Schedule:
    if faults := list(_unknown_positions(steps)):
        raise Refusal(f"{listed(faults)}: dependsOn takes positions from 1 to {len(steps)}.")
    try:
        return schedule(
            [[position - 1 for position in step.depends_on] for step in steps],
            [exact(step.effort) for step in steps],
            [step.risk for step in steps],
        )
    except Cycle as cycle:
        names = [f"{step + 1} ({shorten(steps[step].title, 30)})" for step in cycle.steps]
        raise Refusal(
            f"dependsOn has a cycle: step {' needs '.join([*names, str(cycle.steps[0] + 1)])}. "
            "Remove one of those dependencies."
        ) from None


def _unknown_positions(steps: list[Step]) -> Iterator[str]:
    for index, step in enumerate(steps):
        for position in step.depends_on:
            if not 1 <= position <= len(steps):
                yield f"steps[{index}].dependsOn has {position}"


def _offer_template(problem: str) -> Outcome:
    name = recommend(problem)["template"]
    reply = {
        "source": "template",
        "template": name,
        "steps": [{"title": step["title"]} for step in templates()[name]["steps"]],
        "note": "These are general steps, and none was opened. Pass your own in steps.",
    }
    summary = f"Offered the {name} template for: {shorten(problem, 200)}"
    return Outcome(reply, [Record(summary, data={"source": "template", "template": name})])
