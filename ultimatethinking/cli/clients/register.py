"""Adds this server to a client's settings. Every edit is worked out before any is written."""

import json
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ultimatethinking.cli.clients.command_line import own_arguments, take_flag
from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.document import Document
from ultimatethinking.cli.clients.entries import REMOTE_KEYS, Entry, variable
from ultimatethinking.cli.clients.hooks import add_hook, hook_command, hooks_in
from ultimatethinking.cli.clients.installation import ALLOW_RULES, Installation, delete_with_emptied
from ultimatethinking.config import home_directory
from ultimatethinking.errors import Refusal


@dataclass(frozen=True)
class Wishes:
    program: Sequence[str]
    directory: Path | None = None  # None: the one that the entry has, else the default
    persist: bool = True
    toolsets: str | None = None  # None: those that the entry has
    hook: bool = False
    allow: bool = False


class Registration:
    def __init__(self, installation: Installation, wishes: Wishes) -> None:
        self.changes: dict[ConfigFile, list[str]] = {}
        self.notes: list[str] = []
        self._installation = installation
        self._profile = installation.profile
        self._wishes = wishes
        self._previous = installation.entry(installation.servers.document)
        self._displaces = self._previous is not None and not self._previous.is_ours_and_local
        self.entry = self._put_entry()
        self._put_hook()
        self._put_rule()
        self._advise()
        for file in self.changes:
            file.require_writable()

    def write(self) -> None:
        installation = self._installation
        for file in installation:
            # Also unchanged files, when `uninstall` will have another server's rule to put back.
            if not (file in self.changes or self._displaces):
                continue
            saved, present = file.backup(), ConfigFile(file.path).document
            # The backup stays the file as it was before the first install.
            if not (saved and installation.is_in(present)):
                file.keep_backup()
            elif self._displaces:
                self._save_displaced(present, saved)
        for file in self.changes:
            if not (file is installation.servers and self._add_through_client()):
                file.save()

    def _save_displaced(self, present: Document, saved: ConfigFile) -> None:
        """`uninstall` takes the replaced server from the backup, which may be older than it."""
        installation, document = self._installation, saved.document
        if entry := installation.entry(present):
            document.set(installation.entry_keys, dict(entry.keys))
        if installation.has_rule(present) and not installation.has_rule(document):
            rules = document.container(ALLOW_RULES, list)
            document.set((*ALLOW_RULES, len(rules)), installation.rule)
        if saved.changed:
            saved.save()

    def _put_entry(self) -> Entry:
        installation, wishes = self._installation, self._wishes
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
            **(self._profile.allow_keys if wishes.allow else {}),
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
            self.changes[installation.servers] = lines
        return entry

    def _put_hook(self) -> None:
        """A hook that is already there follows its entry to a new program or directory."""
        profile, wishes = self._profile, self._wishes
        old_directory = self._previous.directory if self._previous else None
        if profile.hooks is None or not (wishes.hook or old_directory):
            return
        if wishes.hook and self.entry.setting("database-url"):
            raise Refusal(
                "This entry keeps its sessions in PostgreSQL, and --hook would copy the password "
                "into a command line. Pass --dir to use a directory, or write the hook by hand."
            )
        file = self._installation.file(profile.hooks)
        document, before = file.document, file.document.text
        had_one = any(hook.directory == old_directory for hook in hooks_in(document))
        if not (wishes.hook or had_one):
            return
        outdated = [
            hook
            for hook in self._installation.unshared_hooks(document)
            if wishes.hook or hook.directory == old_directory
        ]
        command = hook_command(wishes.program, self.entry)
        if wishes.persist and outdated:
            document.set((*outdated.pop(0).keys, "command"), command)
        elif wishes.persist and all(
            h.directory != self.entry.directory for h in hooks_in(document)
        ):
            add_hook(document, command)
        for hook in reversed(outdated):
            delete_with_emptied(document, hook.keys)
        if document.text != before:
            line = f"set: {command}" if wishes.persist else "removed: no session will be stored"
            self.changes.setdefault(file, []).append(f"session-start hook {line}")
            if wishes.persist and profile.hook_advice:
                self.notes.append(profile.hook_advice)

    def _put_rule(self) -> None:
        installation, location = self._installation, self._profile.allow_rules
        if location is None or not (self._wishes.allow or self._displaces):
            return
        file = installation.file(location)
        rules = file.document.container(ALLOW_RULES, list)
        if self._wishes.allow and installation.rule not in rules:
            file.document.set((*ALLOW_RULES, len(rules)), installation.rule)
            self.changes.setdefault(file, []).append(f"allow rule added: {installation.rule}")

    def _advise(self) -> None:
        profile, title = self._profile, self._profile.title
        if self._wishes.hook and profile.hooks is None:
            self.notes.append(f"No hook was added: {title} has none that reaches its model.")
        if self._wishes.allow and not (profile.allow_keys or profile.allow_rules):
            self.notes.append(f"No allow rule was added: approve the tools in {title} itself.")
        if self._installation.scope == "project" and profile.project_advice:
            self.notes.append(profile.project_advice)
        for file in self._installation:
            if obstacles := " and ".join(file.obstacles(profile.cannot_read)):
                self.notes.append(f"{file.path} has {obstacles}, which {title} cannot read.")

    def _add_through_client(self) -> bool:
        """A running Claude Code rewrites its file often, so its own command is the safer writer.

        That command lays the whole file out afresh, so it only gets a file already in its layout.
        """
        installation = self._installation
        program = self._profile.add_command and shutil.which(self._profile.add_command)
        if not program or self._previous or not _in_clients_layout(installation.servers):
            return False
        command = [program, "mcp", "add", "--scope", installation.scope, installation.name]
        for name, value in self.entry.env.items():
            command += ["--env", f"{name}={value}"]
        try:
            done = subprocess.run(
                [*command, "--", *self.entry.words],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=60,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Refusal(f"Could not run {program} mcp add: {error}") from None
        if done.returncode:
            raise Refusal(f"{program} mcp add failed: {(done.stderr or done.stdout).strip()}")
        return True


def _in_clients_layout(file: ConfigFile) -> bool:
    if file.original is None:
        return True
    data = ConfigFile(file.path).document.data
    layout = json.dumps(data, indent=2, ensure_ascii=False).encode(errors="replace")
    return file.original == layout
