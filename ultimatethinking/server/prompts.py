"""Serves the prompts that the enabled tools declare."""

from typing import Any

import mcp_types as types
from mcp.shared.exceptions import MCPError

from ultimatethinking.config import MAX_TEXT_LENGTH
from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.text import shorten, well_formed
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.tools.base import BuiltinTool, Prompt


def offers_prompts(registry: Registry) -> bool:
    """Told without asking for them, which would read their data files at start-up."""
    kinds: list[type[BuiltinTool[Any]]] = [type(tool) for tool in registry.tools.values()]
    return any(kind.prompts is not BuiltinTool.prompts for kind in kinds)


def prompt_listing(registry: Registry) -> list[Json]:
    return [
        {
            "name": prompt.name,
            "description": prompt.description,
            "arguments": [
                {"name": name, "description": description, "required": False}
                for name, description in prompt.arguments.items()
            ],
        }
        for prompt in _prompts(registry).values()
    ]


def render_prompt(registry: Registry, params: types.GetPromptRequestParams) -> Json:
    prompts = _prompts(registry)
    prompt = prompts.get(params.name)
    if not prompt:
        raise MCPError(
            types.INVALID_PARAMS,
            f"There is no prompt {well_formed(shorten(params.name, 64))!r}: "
            f"ask for one of {', '.join(prompts)}.",
        )
    given = {
        name: well_formed(text)
        for name, text in (params.arguments or {}).items()
        if name in prompt.arguments and text.strip()
    }
    for name, text in given.items():
        if len(text) > MAX_TEXT_LENGTH:
            raise MCPError(
                types.INVALID_PARAMS,
                f"{name} is longer than the limit of {MAX_TEXT_LENGTH:,} characters: shorten it.",
            )
    message = {"role": "user", "content": {"type": "text", "text": prompt.render(given)}}
    return {"description": prompt.description, "messages": [message]}


def _prompts(registry: Registry) -> dict[str, Prompt]:
    return {prompt.name: prompt for tool in registry.tools.values() for prompt in tool.prompts()}
