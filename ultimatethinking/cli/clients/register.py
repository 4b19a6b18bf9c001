"""Adds this server to a client's settings. Every edit is worked out before any is written."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ultimatethinking.cli.clients.blockers import blockers_of
from ultimatethinking.cli.clients.client_command import add_through_client
from ultimatethinking.cli.clients.command_line import own_arguments, take_flag
from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.document import Document
from ultimatethinking.cli.clients.entries import REMOTE_KEYS, Entry, variable
from ultimatethinking.cli.clients.files import require_writable
from ultimatethinking.cli.clients.hooks import add_hook, change_hook, command_keys, hook_words
from ultimatethinking.cli.clients.installation import ALLOW_RULES, Installation, delete_with_emptied
from ultimatethinking.cli.clients.profiles import Trigger
from ultimatethinking.cli.clients.skill import Skill
from ultimatethinking.config import home_directory
from ultimatethinking.errors import Refusal

# What to say when an option was asked for and the client does not support it.
_UNSUPPORTED = {
    "allow": "No allow rule was added: approve the tools in {} itself.",
    "skill": "No skill was added: paste SYSTEM_INSTRUCTION.md into the instructions of {}.",
    "hook": "No hook was added: --hook does not support {}.",
    "watch": "No commands will be watched: --watch does not support {}.",
}
_NEEDS_DIRECTORY = {
    "hook": "This entry keeps its sessions in PostgreSQL, and --hook would copy the password into "
    "a command line. Pass --dir to use a directory, or write the hook by hand.",
    "watch": "This entry keeps its sessions in PostgreSQL, and --watch keeps runs in the store's "
    "directory. Pass --dir to use a directory, or write the hook by hand.",
}


@dataclass(frozen=True)
class Wishes:
    program: Sequence[str]
    directory: Path | None = None  # None keeps the entry's own, or else takes the default.
    persist: bool = True
    toolsets: str | None = None  # None keeps the entry's own.
    options: frozenset[str] = frozenset()  # of allow, skill, hook and watch


class Registration:
    def __init__(self, installation: Installation, wishes: Wishes) -> None:
        self.installation = installation
        self.changes: dict[Path, list[str]] = {}  # what to tell the user about each file
        self.notes: list[str] = []
        self.unwatched: set[Path] = set()  # directories that an after-shell hook has left
        self._profile = installation.profile
        self._wishes = wishes
        self._previous = installation.entry(installation.servers.document)
        self._displaces = self._previous is not None and not self._previous.is_ours_and_local
        self.entry = self._put_entry()
        for trigger in self._profile.triggers:
            self._put_hook(trigger)
        self._put_rule()
        self._skill_to_write = self._put_skill()
        self._advise()
        for path in self.changes:
            require_writable(path)

    def write(self, *, may_run_client: bool) -> None:
        installation = self.installation
        for file in installation:
            # When we replace another server, even an unchanged file is backed up. That is how
            # `uninstall` knows that an allow rule in it was the other server's, and must stay.
            if not (file.path in self.changes or self._displaces):
                continue
            saved, present = file.backup(), ConfigFile(file.path).document
            # The backup stays the file as it was before the first install.
            if not (saved and installation.is_in(present)):
                file.keep_backup()
            elif self._displaces:
                self._save_displaced(present, saved)
        for file in installation:
            if file.path not in self.changes:
                continue
            adds_entry = file is installation.servers and self._previous is None
            if not (adds_entry and may_run_client and add_through_client(installation, self.entry)):
                file.save()
        if self._skill_to_write:
            self._skill_to_write.write()

    def _note_change(self, path: Path, *lines: str) -> None:
        self.changes.setdefault(path, []).extend(lines)

    def _save_displaced(self, present: Document, saved: ConfigFile) -> None:
        """Copy the server that we replace into an older backup, where `uninstall` looks for it."""
        installation, document = self.installation, saved.document
        if entry := installation.entry(present):
            document.set(installation.entry_keys, dict(entry.keys))
        if installation.has_rule(present) and not installation.has_rule(document):
            rules = document.container(ALLOW_RULES, list)
            document.set((*ALLOW_RULES, len(rules)), installation.rule)
        if saved.changed:
            saved.save()

    def _put_entry(self) -> Entry:
        installation, wishes = self.installation, self._wishes
        document, keys = installation.servers.document, installation.entry_keys
        document.container(keys, dict)
        previous = self._previous or Entry(installation.name, {})

        # A flag left in the entry would override the variable that is set here.
        arguments = own_arguments(previous.words) or []
        settings: dict[str, str | None] = {
            "dir": str(wishes.directory or previous.setting("dir") or home_directory()),
            "toolsets": previous.setting("toolsets")
            if wishes.toolsets is None
            else wishes.toolsets,
        }
        if not wishes.persist:
            settings["dir"] = None
        if not wishes.persist or wishes.directory:
            settings["database-url"] = None
        for setting in settings:
            arguments = take_flag(arguments, f"--{setting}")[1]
        env = {variable(setting): value for setting, value in settings.items() if value}
        wanted: dict[str, Any] = {
            "command": wishes.program[0],
            "args": [*wishes.program[1:], *arguments],
            **self._profile.entry_keys,
            **(self._profile.allow_keys if "allow" in wishes.options else {}),
        }

        before = document.text
        if self._previous is None:
            document.set(keys, wanted | ({"env": env} if env else {}))
        else:
            document.container((*keys, "env"), dict)
            for key, value in wanted.items():
                if value or key in previous.keys:
                    document.set((*keys, key), value)
            for name, value in env.items():
                document.set((*keys, "env", name), value)
            for name in {variable(setting) for setting in settings} - env.keys():
                document.delete((*keys, "env", name))
            for key in REMOTE_KEYS:
                document.delete((*keys, key))
            if document.get((*keys, "type")):
                document.set((*keys, "type"), "stdio")
        entry = Entry(installation.name, document.get(keys))
        if document.text != before:
            verb = "replaced" if self._displaces else "updated" if self._previous else "added"
            lines = [f"server {installation.name} {verb}: {shlex.join(wishes.program)}"]
            lines += [f"  {name}={value}" for name, value in env.items()]
            if previous.setting("database-url") and not entry.setting("database-url"):
                lines.append(f"  {variable('database-url')} removed")
            extra = {key: wanted[key] for key in wanted if key not in ("command", "args", "type")}
            lines += [f"  {key} = {json.dumps(value)}" for key, value in extra.items()]
            self._note_change(installation.servers.path, *lines)
        return entry

    def _put_hook(self, trigger: Trigger) -> None:
        """Add the hook if it was asked for. One that is there already follows its entry."""
        installation, profile, wishes = self.installation, self._profile, self._wishes
        asked = trigger.option in wishes.options
        old_directory = self._previous.directory if self._previous else None
        if profile.hooks is None or not (asked or old_directory):
            return
        if asked and self.entry.setting("database-url"):
            raise Refusal(_NEEDS_DIRECTORY[trigger.option])
        directories = {hook.directory for hook in installation.hooks() if hook.trigger == trigger}
        if not (asked or old_directory in directories):
            return
        outdated = [
            hook
            for hook in installation.unshared_hooks()
            if hook.trigger == trigger and (asked or hook.directory == old_directory)
        ]
        if trigger.runs == "observe":
            self.unwatched |= {h.directory for h in outdated if h.directory != self.entry.directory}

        file = installation.file(profile.hooks)
        document, before = file.document, file.document.text
        command = command_keys(hook_words(wishes.program, trigger, self.entry), profile)
        if wishes.persist and outdated:
            change_hook(document, outdated.pop(0), command)
        elif wishes.persist and self.entry.directory not in directories:
            add_hook(document, trigger, command)
        for hook in reversed(outdated):
            delete_with_emptied(document, hook.keys)
        if document.text == before:
            return
        if not wishes.persist:
            self._note_change(file.path, f"{trigger.title} hook removed: nothing will be stored")
            return
        shown = " ".join([command["command"], *command.get("args", [])])
        self._note_change(file.path, f"{trigger.title} hook set: {shown}")
        if profile.hook_advice and profile.hook_advice not in self.notes:
            self.notes.append(profile.hook_advice)

    def _put_rule(self) -> None:
        installation, location = self.installation, self._profile.allow_rules
        asked = "allow" in self._wishes.options
        if location is None or not (asked or self._displaces):
            return
        file = installation.file(location)
        rules = file.document.container(ALLOW_RULES, list)
        if asked and installation.rule not in rules:
            file.document.set((*ALLOW_RULES, len(rules)), installation.rule)
            self._note_change(file.path, f"allow rule added: {installation.rule}")

    def _put_skill(self) -> Skill | None:
        """The skill, if it must be written. One that an older version wrote is updated unasked."""
        skill, asked = self.installation.skill(), "skill" in self._wishes.options
        if skill is None or not (asked or skill.is_ours) or skill.is_current:
            return None
        if skill.exists and not skill.is_ours:
            self.notes.append(f"{skill.path} has your own text, and stays. Delete it to get ours.")
            return None
        self._note_change(skill.path, "skill updated" if skill.exists else "skill added")
        return skill

    def _advise(self) -> None:
        profile, title = self._profile, self._profile.title
        for option, note in _UNSUPPORTED.items():
            if option in self._wishes.options and option not in profile.options:
                self.notes.append(note.format(title))
        if self.installation.scope == "project" and profile.project_advice:
            self.notes.append(profile.project_advice)
        for file in self.installation:
            if parts := " and ".join(file.unreadable_parts(profile.cannot_read)):
                self.notes.append(f"{file.path} has {parts}, which {title} cannot read.")
        for blocker in blockers_of(self.installation, self.entry):
            note = f"Blocked: {blocker.message} {blocker.fix}"
            if blocker.awaits_user:
                note = blocker.fix
            if note not in self.notes:
                self.notes.append(note)
