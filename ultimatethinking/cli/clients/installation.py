"""The files that one client keeps in one scope, and what of ours is in them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.document import Document, Keys
from ultimatethinking.cli.clients.entries import Entry, entries_in
from ultimatethinking.cli.clients.hooks import Hook, hooks_in
from ultimatethinking.cli.clients.profiles import Location, Profile, Scope
from ultimatethinking.cli.clients.skill import Skill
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
        """Each file is read once, so that two locations in one file share their edits."""
        path = self._path(location)
        if path not in self._files:
            self._files[path] = ConfigFile(path)
        return self._files[path]

    def skill(self) -> Skill | None:
        """None if the client loads no skills from a folder."""
        return Skill(self._path(self.profile.skills)) if self.profile.skills else None

    def _path(self, location: Location) -> Path:
        path = location.path(self.scope)
        if path is None:
            raise Refusal(f"{self.profile.title} has no project settings. Leave out --scope.")
        return path

    def __iter__(self) -> Iterator[ConfigFile]:
        return iter(self._files.values())

    def entries(self, document: Document) -> list[Entry]:
        return list(entries_in(document, (self.profile.servers_key,)))

    def entry(self, document: Document) -> Entry | None:
        return next((entry for entry in self.entries(document) if entry.name == self.name), None)

    def beneath(self, entry: Entry) -> Entry | None:
        """The user's entry to which the client adds this one of a project, if it does so."""
        if self.scope == "project" and self.profile.merges_entries:
            with suppress(Refusal):  # The user's file has a diagnosis of its own.
                user = Installation(self.profile, "user", entry.name)
                return user.entry(user.servers.document)
        return None

    def as_read(self, entry: Entry) -> Entry:
        """The entry as the client sees it."""
        beneath = self.beneath(entry)
        return entry.over(beneath) if beneath else entry

    def hooks(self) -> list[Hook]:
        """Our hooks, whichever entry they serve, with any edits that have been made so far."""
        location = self.profile.hooks
        return hooks_in(self.file(location).document, self.profile.triggers) if location else []

    def unshared_hooks(self) -> list[Hook]:
        """Our hooks, less those that use the directory of an entry with another name."""
        entries = self.entries(self.servers.document)
        taken = {entry.directory for entry in entries if entry.name != self.name}
        return [hook for hook in self.hooks() if hook.directory not in taken]

    def hooks_of(self, entry: Entry) -> list[Hook]:
        """Our hooks, less those that use the directory of another entry and not of this one.

        If their file cannot be read there are none, which is also how the client sees it.
        """
        others = {other.directory for other in self.entries(self.servers.document)}
        try:
            return [h for h in self.hooks() if h.directory not in others - {entry.directory}]
        except Refusal:
            return []

    def options_in_effect(self, entry: Entry) -> set[str]:
        """The options of `install` whose work is there. A file that cannot be read has none."""
        profile = self.profile
        found: set[str] = {hook.trigger.option for hook in self.hooks_of(entry)}
        with suppress(Refusal):
            if (skill := self.skill()) and skill.exists:
                found.add("skill")
        with suppress(Refusal):
            rules = profile.allow_rules and self.file(profile.allow_rules).document
            has_keys = profile.allow_keys and profile.allow_keys.items() <= entry.keys.items()
            if has_keys or (rules and self.has_rule(rules)):
                found.add("allow")
        return found

    def has_rule(self, document: Document) -> bool:
        rules = document.get(ALLOW_RULES)
        return isinstance(rules, list) and self.rule in rules

    def is_in(self, document: Document) -> bool:
        """Whether the document has an entry of ours by any name, a hook of ours, or our rule."""
        servers = document.get((self.profile.servers_key,))
        listed = isinstance(servers, dict) and any(e.is_ours for e in self.entries(document))
        hooked = bool(hooks_in(document, self.profile.triggers))
        return listed or hooked or self.has_rule(document)


def delete_with_emptied(document: Document, keys: Keys, keep: Document | None = None) -> None:
    """Delete a value, and each container that is left empty, unless `keep` has it too."""
    if keys[0] == "hooks" and len(document.get(keys[:-1])) == 1:
        keys = keys[:-2]  # The last hook of a group takes the group and its matcher with it.
    document.delete(keys)
    while keys := keys[:-1]:
        kept = keep is not None and keep.get(keys) is not None
        if kept or document.get(keys) not in ({}, []) or document.has_comments(keys):
            return
        document.delete(keys)
