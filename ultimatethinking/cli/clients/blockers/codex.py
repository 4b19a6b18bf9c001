"""The settings of Codex that block us."""

import os
import re
from collections.abc import Iterator
from typing import Any

from ultimatethinking.cli.clients.blockers import layers
from ultimatethinking.cli.clients.blockers.layers import ALL_HOOKS, Blocker, Layers
from ultimatethinking.cli.clients.command_line import DEFAULT_NAME
from ultimatethinking.cli.clients.entries import Entry, folder
from ultimatethinking.cli.clients.installation import Installation
from ultimatethinking.cli.clients.skill import skill_path


def blockers(installation: Installation, entry: Entry) -> Iterator[Blocker]:
    system = layers.system_folder(
        linux="/etc/codex", macos="/etc/codex", windows="%ProgramData%/OpenAI/Codex"
    )
    required = Layers(system / "requirements.toml", administered=True)
    location = installation.profile.servers
    user = Layers(location.user_path)
    settings = Layers(system / "config.toml", location.user_path, location.path("project"))
    settings += Layers(system / "managed_config.toml", administered=True) + required

    for setting in required.every("mcp_servers"):
        if not isinstance(setting.value, dict) or entry.name not in setting.value:
            yield setting.blocks(("server",), "leaves the server out")
    for setting in required.every("mcp_servers", entry.name, "identity", "command"):
        if isinstance(setting.value, str) and [setting.value] != entry.words[:1]:
            yield setting.blocks(("server",), "allows only another command")
    # An entry that only adjusts the user's can be ignored, and the server still starts.
    if installation.scope == "project" and "command" not in entry.inherited:
        trust = ("projects", str(layers.project_folder()), "trust_level")
        for setting in user.in_force(*trust, values=("untrusted",)):
            fix = 'Set it to "trusted".'
            yield setting.blocks(("server",), "makes Codex ignore this project's settings", fix)

    # `codex_hooks` is the older name of `hooks`, and counts only where that is not set.
    switch = "hooks" if settings.every("features", "hooks") else "codex_hooks"
    for setting in settings.in_force("features", switch, values=(False,)):
        yield setting.blocks(ALL_HOOKS, "switches every hook off")
    for setting in required.in_force("allow_managed_hooks_only", values=(True,)):
        yield setting.blocks(ALL_HOOKS, "switches your own hooks off")
    yield from _of_each_hook(installation, entry, user)
    yield from _of_skill(installation, user)


def _of_each_hook(installation: Installation, entry: Entry, user: Layers) -> Iterator[Blocker]:
    """Codex saves what the user chose in /hooks under the hook's file, event and position."""
    profile = installation.profile
    assert profile.hooks and profile.hook_advice
    file = profile.hooks.path(installation.scope)
    assert file is not None
    spellings = {str(file), str(file.parent.resolve() / file.name)}
    untrusted = set()
    for hook in installation.hooks_of(entry):
        _, event, group, _, index = hook.keys
        snake_case = re.sub("(?<=.)(?=[A-Z])", "_", str(event)).lower()
        states = [("hooks", "state", f"{path}:{snake_case}:{group}:{index}") for path in spellings]
        for state in states:
            for setting in user.in_force(*state, "enabled", values=(False,)):
                effect = f"switches the {hook.trigger.title} hook off"
                fix = "Start codex, type /hooks and enable it."
                yield setting.blocks((hook.trigger.option,), effect, fix)
        if not any(user.every(*state, "trusted_hash") for state in states):
            untrusted.add(hook.trigger.option)
    if untrusted:
        message = "You have not trusted it yet, so Codex skips it."
        yield Blocker(tuple(sorted(untrusted)), message, profile.hook_advice, awaits_user=True)


def _of_skill(installation: Installation, user: Layers) -> Iterator[Blocker]:
    location = installation.profile.skills
    skills_folder = location.path(installation.scope) if location else None
    assert skills_folder is not None
    ours = os.path.realpath(skill_path(skills_folder))

    def disables(rule: Any) -> bool:
        if not isinstance(rule, dict) or rule.get("enabled") is not False:
            return False
        path = os.path.realpath(folder(str(rule.get("path"))))
        return rule.get("name") == DEFAULT_NAME or path == ours

    for setting in user.listing("skills", "config", matches=disables):
        yield setting.blocks(("skill",), "switches the skill off", "Remove that table.")
