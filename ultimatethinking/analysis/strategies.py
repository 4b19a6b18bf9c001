"""Strategies and templates, which are data files, and the choice of one for a problem."""

from collections.abc import Mapping
from functools import cache

from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.words import words

GENERAL = "hard-problem"
_MOST_ALTERNATIVES = 3


@cache
def _data(name: str) -> dict[str, Json]:
    import tomllib
    from importlib.resources import files

    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


def templates() -> Mapping[str, Json]:
    """The templates by id. The result is cached, so do not change it."""
    return _data("templates")


def recommend(problem: str, context: str = "") -> Json:
    """The strategy with the most cues. A cue counts 2 in the problem, and 1 in the context."""
    texts = [(f" {' '.join(words(text))} ", worth) for text, worth in ((problem, 2), (context, 1))]
    matches = []
    for name, strategy in _data("strategies").items():
        found: dict[str, int] = {}
        for cue in strategy["cues"]:
            for text, worth in texts:
                if phrase := _find(cue, text):
                    found[phrase] = worth
                    break
        if found:
            choice = {"strategy": name, "cues": list(found), "template": strategy["template"]}
            matches.append((sum(found.values()), choice))
    if not matches:
        note = "No cue matched (cues are English words), so this is the general workflow."
        return {"strategy": GENERAL, "template": GENERAL, "note": note}
    best, *others = (choice for _, choice in sorted(matches, key=lambda match: -match[0]))
    return best | {"alternatives": others[:_MOST_ALTERNATIVES]}


def _find(cue: str, text: str) -> str | None:
    """The cue as the text has it. A final `*` stands for the rest of a word."""
    wanted = f" {cue[:-1]}" if cue.endswith("*") else f" {cue} "
    start = text.find(wanted)
    if start < 0:
        return None
    return text[start + 1 : text.index(" ", start + len(wanted) - 1)][:40]


def render_template(template_id: str, arguments: Mapping[str, str]) -> str:
    template = templates()[template_id]
    lines = [f"{template['title']}. Work through these steps with the ultimatethinking tools.", ""]
    for number, step in enumerate(template["steps"], 1):
        fields = f": {', '.join(step['fields'])}" if "fields" in step else ""
        lines.append(f"{number}. {step['title']}. {step['text']} ({step['tool']}{fields})")
    if "problem" in arguments:
        lines += ["", f"The problem: {arguments['problem']}"]
    return "\n".join(lines)
