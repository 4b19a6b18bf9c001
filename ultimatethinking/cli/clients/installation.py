"""The files that one client keeps in one scope, and what of ours is in them."""

from collections.abc import Iterator
from pathlib import Path

from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.document import Document, Keys
from ultimatethinking.cli.clients.entries import Entry, entries_in
from ultimatethinking.cli.clients.hooks import Hook, hooks_in
from ultimatethinking.cli.clients.profiles import Location, Profile, Scope
from ultimatethinking.errors import Refusal

ALLOW_RULES: Keys = ("permissions", "allow")


class Installation:
    def __init__(self, profile: Profile, scope: Scope, name: str) -> None:
        self.profile = profile
        self.scope = scope
        self.name = name
        self.entry_keys: Keys = (profile.servers_key, name)
        self.rule = f"mcp__{name}"
        self._files: dict[Path, ConfigFile] = {}
        self.servers = self.file(profile.servers)

    def file(self, location: Location) -> ConfigFile:
        """Two locations may be one file, and then share its edits."""
        path = location.path(self.scope)
        if path is None:
            raise Refusal(f"{self.profile.title} has no project settings. Leave out --scope.")
        if path not in self._files:
            self._files[path] = ConfigFile(path)
        return self._files[path]

    def __iter__(self) -> Iterator[ConfigFile]:
        return iter(self._files.values())

    def entries(self, document: Document) -> list[Entry]:
        return list(entries_in(document, (self.profile.servers_key,)))

    def entry(self, document: Document) -> Entry | None:
        return next((entry for entry in self.entries(document) if entry.name == self.name), None)

    def unshared_hooks(self, document: Document) -> list[Hook]:
        """Our hooks, less those that serve an entry of ours by another name."""
        entries = self.entries(self.servers.document)
        taken = {entry.directory for entry in entries if entry.name != self.name}
        return [hook for hook in hooks_in(document) if hook.directory not in taken]

    def has_rule(self, document: Document) -> bool:
        rules = document.get(ALLOW_RULES)
        return isinstance(rules, list) and self.rule in rules

    def is_in(self, document: Document) -> bool:
        """Whether this server is there in any form, by any name."""
        servers = document.get((self.profile.servers_key,))
        listed = isinstance(servers, dict) and any(e.is_ours for e in self.entries(document))
        return listed or bool(hooks_in(document)) or self.has_rule(document)


def delete_with_emptied(document: Document, keys: Keys, keep: Document | None = None) -> None:
    """Delete a value, and each container that is left empty, unless `keep` has it too."""
    if keys[:-3] == ("hooks", "SessionStart") and len(document.get(keys[:-1])) == 1:
        keys = keys[:-2]  # a group without hooks is nothing, whatever its matcher
    document.delete(keys)
    while keys := keys[:-1]:
        kept = keep is not None and keep.get(keys) is not None
        if kept or document.get(keys) not in ({}, []) or document.has_comments(keys):
            return
        document.delete(keys)
