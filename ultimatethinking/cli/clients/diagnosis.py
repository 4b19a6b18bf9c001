"""Finds our entries in a client's settings, and examines each."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ultimatethinking.cli.clients.command_line import DEFAULT_NAME, this_program
from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.entries import Entry, entries_in, variable
from ultimatethinking.cli.clients.examination import (
    Result,
    check_command,
    check_hooks,
    check_server,
    check_store,
)
from ultimatethinking.cli.clients.hooks import hooks_in
from ultimatethinking.cli.clients.installation import Installation
from ultimatethinking.cli.clients.launch import Launch, launch_of
from ultimatethinking.cli.clients.profiles import Profile, Scope
from ultimatethinking.config import PREFIX
from ultimatethinking.errors import Refusal


@dataclass(frozen=True)
class Report:
    profile: Profile
    config: Path
    name: str | None  # None when the config cannot be read
    results: list[Result]


def diagnose(profile: Profile, *, trust_project: bool) -> Iterator[Report]:
    user_file = profile.servers.path("user")
    scopes: tuple[Scope, ...] = ("user", "project")
    for scope in scopes:
        path = profile.servers.path(scope)
        if path is None or (scope == "project" and path == user_file):
            continue
        try:
            installation = Installation(profile, scope, DEFAULT_NAME)
            entries = _entries(installation)
        except Refusal as refusal:
            yield Report(profile, path, None, [Result("config", "failed", str(refusal))])
            continue
        for entry in entries:
            trusted = scope == "user" or trust_project or _only_serves_stdio(entry, profile)
            results = list(_examine(installation, entry, entries, trusted))
            yield Report(profile, path, entry.name, results)


def _entries(installation: Installation) -> list[Entry]:
    profile, document = installation.profile, installation.servers.document
    entries = installation.entries(document)
    if profile.folders_key and installation.scope == "user":
        # The client files them under the repository's root, which may be above this folder.
        for folder in (Path.cwd(), *Path.cwd().parents):
            keys = (profile.folders_key, folder.as_posix(), profile.servers_key)
            entries += entries_in(document, keys)
    return [entry for entry in entries if entry.is_ours]


def _only_serves_stdio(entry: Entry, profile: Profile) -> bool:
    """A project's settings come with its clone, so they may be a stranger's.

    Our own executable can delete sessions, listen on a port, or send a variable to any database.
    """
    program, words = this_program(), launch_of(entry, profile).words
    arguments = words[len(program) :]
    serves = not arguments or arguments[0] == "serve" or arguments[0].startswith("--")
    return (
        words[: len(program)] == program
        and serves
        and not any(word.startswith("--h") for word in arguments)  # --http, however abbreviated
        and variable("database-url") not in entry.env
        and all(name.startswith(PREFIX) or name == "DISABLE_THOUGHT_LOGGING" for name in entry.env)
    )


def _examine(
    installation: Installation, entry: Entry, entries: list[Entry], trusted: bool
) -> Iterator[Result]:
    profile = installation.profile
    install = f"ultimatethinking install {profile.name}"
    install += " --scope project" * (installation.scope == "project")
    install += f" --name {entry.name}" * (entry.name != DEFAULT_NAME)
    reinstall = f"Run `{install}`."
    if entry not in installation.entries(installation.servers.document):
        reinstall = (
            f"Run `{profile.add_command} mcp remove -s local {entry.name}`, then `{install}`."
        )

    yield from _check_file(installation.servers, profile)
    if entry.is_remote:
        yield Result("start", "warning", "It names a URL, and doctor tests local servers only.")
        return
    if entry.keys.get("enabled") is False:
        yield Result("config", "warning", "The entry is switched off.", "Remove `enabled = false`.")
    if (key := profile.waits_only_with) and entry.keys.get(key) is not True:
        message = f"Without `{key} = true`, {profile.title} may begin before the server is up."
        yield Result("config", "warning", message, reinstall)

    launch = launch_of(entry, profile)
    command = check_command(launch, reinstall)
    yield command
    if not trusted:
        message = "Not started: this project's entry does more than run this server on stdio."
        fix = "Read the entry. If you trust it, run doctor with --trust-project."
        yield Result("start", "warning", message, fix)
        return
    # The store first, so that its damage is reported here and not in passing by the server.
    store = check_store(launch)
    if command.status == "ok":
        yield from check_server(launch, reinstall)
    yield store
    others = [launch_of(other, profile) for other in entries if other is not entry]
    yield from _check_hooks(installation, launch, others, f"Run `{install} --hook`.")


def _check_file(file: ConfigFile, profile: Profile) -> Iterator[Result]:
    if obstacles := " and ".join(file.obstacles(profile.cannot_read)):
        message = f"{file.path} has {obstacles}, which {profile.title} cannot read."
        yield Result("config", "failed", message, f"Save it as plain UTF-8, without {obstacles}.")


def _check_hooks(
    installation: Installation, launch: Launch, others: list[Launch], reinstall: str
) -> Iterator[Result]:
    if installation.profile.hooks is None:
        return
    try:
        hooks = hooks_in(installation.file(installation.profile.hooks).document)
    except Refusal as refusal:
        yield Result("hook", "failed", str(refusal))
        return
    theirs = {other.directory for other in others} - {launch.directory}
    if hooks := [hook for hook in hooks if hook.directory not in theirs]:
        yield check_hooks(hooks, launch, reinstall)
