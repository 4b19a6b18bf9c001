"""Finds our entries in a client's settings, and examines each."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ultimatethinking.cli.clients.blockers import blockers_of
from ultimatethinking.cli.clients.blockers.layers import Blocker, Part, project_folder
from ultimatethinking.cli.clients.command_line import DEFAULT_NAME, this_program
from ultimatethinking.cli.clients.config_file import ConfigFile
from ultimatethinking.cli.clients.entries import Entry, entries_in, variable
from ultimatethinking.cli.clients.examination import (
    Result,
    check_command,
    check_hooks,
    check_server,
    check_skill,
    check_store,
)
from ultimatethinking.cli.clients.installation import Installation
from ultimatethinking.cli.clients.launch import Launch, launch_of
from ultimatethinking.cli.clients.profiles import SCOPES, Profile
from ultimatethinking.config import PREFIX
from ultimatethinking.errors import Refusal


@dataclass(frozen=True)
class Report:
    profile: Profile
    config: Path
    name: str | None  # None when the config cannot be read
    results: list[Result]


def diagnose(profile: Profile, *, trust_project: bool) -> Iterator[Report]:
    for scope in SCOPES:
        path = profile.servers.path(scope)
        if path is None or (scope == "project" and path == profile.servers.user_path):
            continue
        try:
            installation = Installation(profile, scope, DEFAULT_NAME)
            entries = _entries(installation)
        except Refusal as refusal:
            yield Report(profile, path, None, [Result("config", "failed", str(refusal))])
            continue
        for entry in entries:
            trusted = scope == "user" or trust_project or _is_safe(installation, entry)
            results = list(_examine(installation, entry, entries, trusted))
            yield Report(profile, path, entry.name, results)


def _entries(installation: Installation) -> list[Entry]:
    profile, document = installation.profile, installation.servers.document
    entries = [installation.as_read(entry) for entry in installation.entries(document)]
    if profile.folders_key and installation.scope == "user":
        for folder in dict.fromkeys([project_folder(), Path.cwd(), *Path.cwd().parents]):
            keys = (profile.folders_key, folder.as_posix(), profile.servers_key)
            entries += entries_in(document, keys)
    return [entry for entry in entries if entry.is_ours]


def _is_safe(installation: Installation, entry: Entry) -> bool:
    """A project's entry that starts just what the user's own does needs no further trust."""
    profile, users = installation.profile, installation.beneath(entry)
    same = users is not None and launch_of(users, profile) == launch_of(entry, profile)
    return same or _only_serves_stdio(entry, profile)


def _only_serves_stdio(entry: Entry, profile: Profile) -> bool:
    """Whether a project's entry is safe to start, though it may have come with a stranger's clone.

    That it names our executable is not enough: with other arguments or variables, that could
    delete sessions, listen on a port, or send a variable's value to any database.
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
    if installation.scope == "project":
        install += " --scope project"
    if entry.name != DEFAULT_NAME:
        install += f" --name {entry.name}"
    reinstall = f"Run `{install}`."
    if profile.folders_key and entry not in installation.entries(installation.servers.document):
        reinstall = f"Run `{profile.program} mcp remove -s local {entry.name}`, then `{install}`."

    yield from _check_file(installation.servers, profile)
    blockers = blockers_of(installation, entry)
    yield from _blocked("config", "server", blockers)
    if entry.is_remote:
        yield Result("start", "warning", "It names a URL, and doctor tests local servers only.")
        return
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
    # The store is opened before the server starts, which would set a damaged one aside.
    store = check_store(launch)
    if command.status == "ok":
        yield from check_server(launch, reinstall)
    yield store
    others = [launch_of(other, profile) for other in entries if other is not entry]
    yield from _check_hooks(installation, launch, others, blockers, install)
    yield from _check_skill(installation, blockers, reinstall)


def _check_file(file: ConfigFile, profile: Profile) -> Iterator[Result]:
    if parts := " and ".join(file.unreadable_parts(profile.cannot_read)):
        message = f"{file.path} has {parts}, which {profile.title} cannot read."
        yield Result("config", "failed", message, f"Save it as plain UTF-8, without {parts}.")


def _blocked(check: str, part: Part, blockers: list[Blocker]) -> list[Result]:
    return [
        Result(check, "warning" if blocker.awaits_user else "failed", blocker.message, blocker.fix)
        for blocker in blockers
        if part in blocker.parts
    ]


def _unless_blocked(result: Result, part: Part, blockers: list[Blocker]) -> list[Result]:
    """What is sound but blocked must not also be called ok."""
    blocked = _blocked(result.check, part, blockers)
    return blocked if blocked and result.status == "ok" else [*blocked, result]


def _check_hooks(
    installation: Installation,
    launch: Launch,
    others: list[Launch],
    blockers: list[Blocker],
    install: str,
) -> Iterator[Result]:
    profile = installation.profile
    try:
        hooks = installation.hooks()
    except Refusal as refusal:
        yield Result("hook", "failed", str(refusal))
        return
    theirs = {other.directory for other in others} - {launch.directory}
    hooks = [hook for hook in hooks if hook.directory not in theirs]
    for file in installation:
        if hooks and file is not installation.servers:
            yield from _check_file(file, profile)
    for option in dict.fromkeys(hook.trigger.option for hook in hooks):
        added = [hook for hook in hooks if hook.trigger.option == option]
        result = check_hooks(added, launch, profile, f"Run `{install} --{option}`.")
        yield from _unless_blocked(result, option, blockers)


def _check_skill(
    installation: Installation, blockers: list[Blocker], reinstall: str
) -> Iterator[Result]:
    try:
        skill = installation.skill()
    except Refusal as refusal:
        yield Result("skill", "failed", str(refusal))
        return
    if skill and skill.exists:
        yield from _unless_blocked(check_skill(skill, reinstall), "skill", blockers)
