"""Takes this server out of a client's settings, and leaves the rest as it is now."""

from dataclasses import dataclass
from typing import Any

from ultimatethinking.cli.clients.command_line import DEFAULT_NAME
from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.document import Keys
from ultimatethinking.cli.clients.installation import ALLOW_RULES, Installation, delete_with_emptied
from ultimatethinking.errors import Refusal


@dataclass(frozen=True)
class _Removal:
    keys: Keys
    value: Any
    line: str


class Unregistration:
    def __init__(self, installation: Installation) -> None:
        self.changes: dict[ConfigFile, list[str]] = {}
        self._installation = installation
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
                file.require_writable()
                self._undo(file, removals)

    def write(self) -> None:
        for file in self.changes:
            if file in self._to_delete:
                file.remove()
            else:
                file.save()
        for file in self._installation:
            as_saved = (saved := file.backup()) and saved.original == file.content
            if self.changes and (as_saved or not self._installation.is_in(file.document)):
                file.drop_backup()

    def _find(self) -> dict[ConfigFile, list[_Removal]]:
        """Within a list, last first, so that each position holds until its turn."""
        installation, profile = self._installation, self._installation.profile
        found: dict[ConfigFile, list[_Removal]] = {}

        def add(file: ConfigFile, keys: Keys, line: str) -> None:
            found.setdefault(file, []).append(_Removal(keys, file.document.get(keys), line))

        if self.entry:
            fate = "put back as it was" if self._displaced else "removed"
            add(installation.servers, installation.entry_keys, f"server {self.entry.name} {fate}")
        if profile.hooks:
            file = installation.file(profile.hooks)
            for hook in reversed(installation.unshared_hooks(file.document)):
                add(file, hook.keys, "session-start hook removed")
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
        installation, document = self._installation, file.document
        self.changes[file] = [removal.line for removal in removals]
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
            self.changes[file].append("file removed: nothing else was in it")

    def _take_out(
        self, file: ConfigFile, removals: list[_Removal], saved: ConfigFile | None
    ) -> None:
        installation = self._installation
        for removal in removals:
            # What the backup has was there before us, unless it was made with us in it.
            ours_too = saved and not self._displaced and installation.is_in(saved.document)
            keep = saved.document if saved and not ours_too else None
            delete_with_emptied(file.document, removal.keys, keep)
            if self._displaced and removal.keys == installation.entry_keys:
                file.document.set(removal.keys, dict(self._displaced.keys))

    def _replays(self, file: ConfigFile, removals: list[_Removal], saved: ConfigFile) -> bool:
        """Whether the backup, put through the same edits, ends up as this very text.

        Then not even a comment has changed since, and its bytes can go back.
        """
        trial = ConfigFile(saved.path)
        try:
            for removal in reversed(removals):
                if trial.document.get(removal.keys) is None:
                    trial.document.set(removal.keys, removal.value)
            self._take_out(trial, removals, saved)
        except (Refusal, LookupError, TypeError):
            return False  # the positions are not the backup's, so something did change
        return trial.content == file.content
