"""Takes this server out of a client's settings, and leaves the rest as it is now."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ultimatethinking.cli.clients.command_line import DEFAULT_NAME
from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.document import Keys
from ultimatethinking.cli.clients.files import require_writable
from ultimatethinking.cli.clients.installation import ALLOW_RULES, Installation, delete_with_emptied
from ultimatethinking.cli.clients.skill import Skill
from ultimatethinking.errors import Refusal


@dataclass(frozen=True)
class _Removal:
    keys: Keys
    value: Any
    line: str


class Unregistration:
    def __init__(self, installation: Installation) -> None:
        self.installation = installation
        self.changes: dict[Path, list[str]] = {}  # what to tell the user about each file
        self.notes: list[str] = []
        self.unwatched: set[Path] = set()  # directories whose runs may have lost their use
        self._skill_to_remove: Skill | None = None
        self._to_delete: list[ConfigFile] = []
        servers = installation.servers
        self.entry = installation.entry(servers.document)
        if self.entry and not self.entry.is_ours:
            raise Refusal(f"{installation.name} in {servers.path} is another server. It stays.")
        saved = servers.backup()
        installed = self.entry and self.entry.is_ours_and_local
        earlier = installation.entry(saved.document) if saved and installed else None
        self._displaced = earlier if earlier and not earlier.is_ours_and_local else None
        if self.entry or installation.name == DEFAULT_NAME:
            for file, removals in self._find().items():
                self._undo(file, removals)
            self._skill_to_remove = self._find_skill()
        for path in self.changes:
            require_writable(path)

    def write(self) -> None:
        for file in self.installation:
            if file in self._to_delete:
                file.remove()
            elif file.path in self.changes:
                file.save()
        for file in self.installation:
            as_saved = (saved := file.backup()) and saved.original == file.content
            if self.changes and (as_saved or not self.installation.is_in(file.document)):
                file.drop_backup()
        if self._skill_to_remove:
            self._skill_to_remove.remove()

    def _find_skill(self) -> Skill | None:
        """The skill, if it is to go. It serves all our entries, so it goes with the last one."""
        installation, skill = self.installation, self.installation.skill()
        remaining = installation.entries(installation.servers.document)
        if not (skill and skill.exists) or any(entry.is_ours_and_local for entry in remaining):
            return None
        if not skill.is_ours:
            self.notes.append(f"{skill.path} has your own text, and stays.")
            return None
        self.changes[skill.path] = ["skill removed"]
        return skill

    def _find(self) -> dict[ConfigFile, list[_Removal]]:
        """A list's members come last first, so that removing one does not move the others."""
        installation, profile = self.installation, self.installation.profile
        found: dict[ConfigFile, list[_Removal]] = {}

        def add(file: ConfigFile, keys: Keys, line: str) -> None:
            found.setdefault(file, []).append(_Removal(keys, file.document.get(keys), line))

        if self.entry:
            fate = "put back as it was" if self._displaced else "removed"
            add(installation.servers, installation.entry_keys, f"server {self.entry.name} {fate}")
            if self.entry.directory:  # The user may have deleted its after-shell hook by hand.
                self.unwatched.add(self.entry.directory)
        if profile.hooks:
            file = installation.file(profile.hooks)
            for hook in reversed(installation.unshared_hooks()):
                add(file, hook.keys, f"{hook.trigger.title} hook removed")
                if hook.trigger.runs == "observe":
                    self.unwatched.add(hook.directory)
        if profile.allow_rules:
            file = installation.file(profile.allow_rules)
            saved = file.backup()
            theirs = self._displaced and saved and installation.has_rule(saved.document)
            if installation.has_rule(file.document) and not theirs:
                for index, rule in reversed(list(enumerate(file.document.get(ALLOW_RULES)))):
                    if rule == installation.rule:
                        add(file, (*ALLOW_RULES, index), f"allow rule removed: {rule}")
        return found

    def _undo(self, file: ConfigFile, removals: list[_Removal]) -> None:
        installation, document = self.installation, file.document
        self.changes[file.path] = [removal.line for removal in removals]
        saved = file.backup()
        self._take_out(file, removals, saved)
        if saved and saved.document.data == document.data and self._replays(file, removals, saved):
            file.revert_to(saved)
        elif (
            (saved is None or installation.is_in(saved.document))
            and "".join(document.text.split()) in ("", "{}")
            and not file.path.is_symlink()
        ):
            self._to_delete.append(file)
            self.changes[file.path].append("file removed: nothing else was in it")

    def _take_out(
        self, file: ConfigFile, removals: list[_Removal], saved: ConfigFile | None
    ) -> None:
        installation = self.installation
        for removal in removals:
            # An emptied container stays if the backup has it, since the user wrote it. That does
            # not follow if we were already in the file when the backup was made.
            ours_too = saved and not self._displaced and installation.is_in(saved.document)
            keep = saved.document if saved and not ours_too else None
            delete_with_emptied(file.document, removal.keys, keep)
            if self._displaced and removal.keys == installation.entry_keys:
                file.document.set(removal.keys, dict(self._displaced.keys))

    def _replays(self, file: ConfigFile, removals: list[_Removal], saved: ConfigFile) -> bool:
        """Whether adding our values to the backup and removing them again gives this very text.

        If so, the user has not changed even a comment since, and the backup can be put back.
        """
        trial = ConfigFile(saved.path)
        try:
            for removal in reversed(removals):
                if trial.document.get(removal.keys) is None:
                    trial.document.set(removal.keys, removal.value)
            self._take_out(trial, removals, saved)
        except (Refusal, LookupError, TypeError):
            return False  # Our values do not fit into the backup, so something has changed.
        return trial.content == file.content
