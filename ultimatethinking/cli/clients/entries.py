"""A server's entry in a client's config."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ultimatethinking.cli.clients.command_line import DEFAULT_NAME, own_arguments, take_flag
from ultimatethinking.cli.clients.document import Document, Keys
from ultimatethinking.config import PREFIX

_URL_KEYS = ("url", "httpUrl")
# The keys of a remote entry. `install` removes them all when it makes the entry local, because
# Codex refuses its whole config if it finds one of them beside a command.
REMOTE_KEYS = (
    *_URL_KEYS,
    *("headers", "http_headers", "env_http_headers", "bearer_token", "bearer_token_env_var"),
    *("oauth", "oauth_resource", "transport", "bearerTokenEnvVar"),
)
# For each toolset that has one, the tool that records a thought.
_THINKING_TOOLS = {
    "core": "sequential_thinking",
    "reference": "sequentialthinking",
    "tool-planner": "sequentialthinking_tools",
}


@dataclass(frozen=True)
class Entry:
    name: str
    keys: Mapping[str, Any]
    inherited: frozenset[str] = frozenset()  # the keys that come from the entry beneath it

    def over(self, beneath: "Entry") -> "Entry":
        """Both entries as one, in which this one's values win."""
        inherited = self.inherited.union(beneath.keys.keys() - self.keys.keys())
        return Entry(self.name, _merged(beneath.keys, self.keys), inherited)

    @property
    def words(self) -> list[str]:
        command, args = self.keys.get("command"), self.keys.get("args")
        return [str(command), *map(str, args if isinstance(args, list) else [])] if command else []

    @property
    def env(self) -> dict[str, str]:
        env = self.keys.get("env")
        return {name: str(value) for name, value in env.items()} if isinstance(env, dict) else {}

    @property
    def is_ours(self) -> bool:
        """Our name, command or variable is enough, so that a mistyped command is still found."""
        return (
            self.name == DEFAULT_NAME
            or own_arguments(self.words) is not None
            or any(name.startswith(PREFIX) for name in self.env)
        )

    @property
    def is_remote(self) -> bool:
        return not self.words and any(key in self.keys for key in _URL_KEYS)

    @property
    def is_ours_and_local(self) -> bool:
        """`install` updates such an entry. Any other it replaces, and `uninstall` puts it back."""
        return self.is_ours and not self.is_remote

    def setting(self, name: str) -> str | None:
        """What the entry sets by flag, or else by variable. `name` is the flag less its dashes."""
        flag = take_flag(own_arguments(self.words) or [], f"--{name}")[0]
        return flag or self.env.get(variable(name)) or None

    @property
    def directory(self) -> Path | None:
        given = self.setting("dir")
        return folder(given) if given else None

    @property
    def thinking_tool(self) -> str | None:
        """The tool that records a thought, or None if the entry's toolsets have none."""
        toolsets = (self.setting("toolsets") or "core").replace(" ", "").lower().split(",")
        return next((tool for name, tool in _THINKING_TOOLS.items() if name in toolsets), None)


def _merged(lower: Any, upper: Any) -> Any:
    """Tables are merged at every depth. Any other value, a list too, replaces the one below."""
    if not (isinstance(lower, Mapping) and isinstance(upper, Mapping)):
        return upper
    return {**lower, **{key: _merged(lower.get(key), value) for key, value in upper.items()}}


def variable(setting: str) -> str:
    return PREFIX + setting.upper().replace("-", "_")


def folder(given: str) -> Path:
    try:
        return Path(given).expanduser().absolute()
    except RuntimeError:  # It starts with ~ and the name of an unknown user.
        return Path(given).absolute()


def entries_in(document: Document, keys: Keys) -> Iterator[Entry]:
    for name, value in document.container(keys, dict).items():
        if isinstance(value, dict):
            yield Entry(name, value)
