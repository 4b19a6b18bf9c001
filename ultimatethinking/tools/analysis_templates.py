"""Tools that offer a way to work. They use no session."""

from collections.abc import Iterator
from functools import partial

from ultimatethinking.analysis.strategies import recommend, render_template, templates
from ultimatethinking.plugin import Outcome, Refusal, View
from ultimatethinking.prose.text import shorten
from ultimatethinking.tools.arguments.shape import spelling
from ultimatethinking.tools.arguments.types import Arguments
from ultimatethinking.tools.base import BuiltinTool, Prompt


class StrategyInput(Arguments):
    problem: str
    context: str = ""


class RecommendStrategy(BuiltinTool[StrategyInput]):
    name = "recommend_strategy"
    description = "Use when unsure how to start: picks a template by cue words in the problem."
    toolset = "analysis"
    uses_session = False
    Input = StrategyInput

    def run(self, view: View, args: StrategyInput) -> Outcome:
        return Outcome(recommend(args.problem, args.context))


class TemplateInput(Arguments):
    template_id: str | None = None


class GetReasoningTemplate(BuiltinTool[TemplateInput]):
    name = "get_reasoning_template"
    description = (
        "Use to follow a method, such as root-cause or trade-off: its steps, with the tool and "
        "fields for each. Omit templateId to list them."
    )
    toolset = "analysis"
    uses_session = False
    Input = TemplateInput

    def run(self, view: View, args: TemplateInput) -> Outcome:
        if not args.template_id:
            listing = [{"id": name, "title": each["title"]} for name, each in templates().items()]
            return Outcome({"templates": listing})
        wanted = spelling(args.template_id.replace(" ", ""))
        for name, template in templates().items():
            if spelling(name) == wanted:
                return Outcome({"id": name, **template})
        raise Refusal(
            f"templateId {shorten(args.template_id, 40)!r} is not a template: "
            f"pass one of {', '.join(templates())}."
        )

    def prompts(self) -> Iterator[Prompt]:
        for name, template in templates().items():
            arguments = {"problem": "What to work on"}
            yield Prompt(name, template["title"], arguments, partial(render_template, name))
