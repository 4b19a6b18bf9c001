"""Settings that block us, and some that look as if they would.

The real-client suite applies those of the user to the real clients, to show that each does what
is claimed here.
"""

from typing import Any, NamedTuple

from ultimatethinking.cli.clients.config_file import ConfigFile

NAME = "ultimatethinking"
TOOL = "sequential_thinking"
PROJECT, HOOKS, SKILL = "<project>", "<hooks>", "<skill>"  # stand for paths in keys and values


class Case(NamedTuple):
    client: str
    file: str  # under a folder that holds home, project and system
    keys: tuple
    value: Any
    fails: tuple  # the checks of doctor

    def __str__(self):
        return f"{self.client}-{self.file.partition('/')[0]}-{self.keys[-1]}-{len(self.fails)}"

    def apply(self, root):
        paths = {
            PROJECT: root / "project",
            HOOKS: root / "home/.codex/hooks.json",
            SKILL: root / "home/.codex/skills" / NAME / "SKILL.md",
        }

        def filled(key):
            for mark, path in paths.items():
                spelled = path.as_posix() if self.client == "claude-code" else str(path)
                key = key.replace(mark, spelled)
            return key

        value = self.value
        if value == SKILL:
            value = [{"path": filled(SKILL), "enabled": False}]
        file = ConfigFile(root / self.file)
        file.document.set(tuple(map(filled, self.keys)), value)
        file.save()


def _cases(client, file, *rows):
    return [Case(client, file, *row) for row in rows]


SERVER, BOTH_HOOKS, NOTHING = ("config",), ("hook", "watch"), ()
DENY = {"toolName": "*", "mcpName": NAME, "decision": "deny", "priority": 500}

OF_THE_USER = [
    *_cases(
        "claude-code",
        "home/.claude/settings.json",
        (("disableAllHooks",), True, BOTH_HOOKS),
        (("deniedMcpServers",), [{"serverName": NAME}], SERVER),
        (("allowedMcpServers",), [{"serverName": "other"}], SERVER),
        (("allowedMcpServers",), [], SERVER),
        (("allowedMcpServers",), [{"serverName": NAME}, {"serverCommand": ["npx"]}], SERVER),
        (("allowedMcpServers",), [{"serverName": NAME}], NOTHING),
        (("permissions", "deny"), [f"mcp__{NAME}"], SERVER),
        (("permissions", "deny"), ["mcp__*"], SERVER),
        (("permissions", "deny"), [f"mcp__{NAME}__clear_session", "mcp__ultimate"], NOTHING),
        (("permissions", "deny"), ["Skill"], ("skill",)),
        (("skillOverrides", NAME), "off", ("skill",)),
        (("disabledMcpjsonServers",), [NAME], NOTHING),  # It is only about a project's servers.
    ),
    Case(
        "claude-code",
        "home/.claude.json",
        ("projects", PROJECT, "disabledMcpServers"),
        [NAME],
        SERVER,
    ),
    Case(
        "claude-code", "project/.claude/settings.local.json", ("disableAllHooks",), True, BOTH_HOOKS
    ),
    *_cases(
        "codex",
        "home/.codex/config.toml",
        (("mcp_servers", NAME, "enabled"), False, SERVER),
        (("mcp_servers", NAME, "enabled_tools"), [], SERVER),
        (("mcp_servers", NAME, "disabled_tools"), [TOOL], SERVER),
        (("mcp_servers", NAME, "disabled_tools"), ["clear_session"], NOTHING),
        (("features", "hooks"), False, BOTH_HOOKS),
        (("features", "codex_hooks"), False, BOTH_HOOKS),
        (("hooks", "state", f"{HOOKS}:session_start:0:0", "enabled"), False, ("hook",)),
        (("skills", "config"), SKILL, ("skill",)),
        (("skills", "config"), [{"name": NAME, "enabled": False}], ("skill",)),
    ),
    *_cases(
        "gemini",
        "home/.gemini/settings.json",
        (("mcp", "allowed"), ["other"], SERVER),
        (("mcp", "allowed"), [NAME], NOTHING),
        (("mcp", "allowed"), [], NOTHING),
        (("mcp", "excluded"), [NAME], SERVER),
        (("mcpServers", NAME, "includeTools"), ["get_session_info"], SERVER),
        (("mcpServers", NAME, "excludeTools"), [TOOL], SERVER),
        (("tools", "exclude"), [f"mcp_{NAME}_{TOOL}"], SERVER),
        (("tools", "core"), ["read_file", "activate_skill"], SERVER),
        (("tools", "core"), ["activate_skill", f"mcp_{NAME}_*"], NOTHING),
        (("hooksConfig", "enabled"), False, BOTH_HOOKS),
        (("skills", "enabled"), False, ("skill",)),
        (("skills", "disabled"), [NAME], ("skill",)),
    ),
    *_cases(
        "gemini",
        "home/.gemini/policies/a.toml",
        (("rule",), [DENY], SERVER),
        (("rule",), [DENY | {"toolName": ["other", TOOL]}], SERVER),
        (("rule",), [DENY | {"mcpName": "*"}], SERVER),
        (("rule",), [DENY | {"mcpName": "other"}], NOTHING),
        (("rule",), [DENY | {"toolName": "clear_session"}], NOTHING),
        (("rule",), [DENY | {"argsPattern": "password"}], NOTHING),
        (("rule",), [DENY | {"modes": ["plan"]}], NOTHING),
        (("rule",), [DENY, DENY | {"decision": "allow", "priority": 499}], SERVER),
        (("rule",), [DENY, DENY | {"decision": "allow", "priority": 501}], NOTHING),
        # One invalid rule, here with no toolName, voids its file.
        (("rule",), [DENY, {"mcpName": NAME, "decision": "deny", "priority": 1}], NOTHING),
    ),
    Case("gemini", "home/.gemini/mcp-server-enablement.json", (NAME, "enabled"), False, SERVER),
    Case("gemini", "project/.gemini/settings.json", ("mcp", "excluded"), [NAME], SERVER),
]

# These are as the clients' documentation has them. No real client is run with them.
FROM_DOCUMENTATION = [
    *_cases(
        "claude-code",
        "system/managed-settings.json",
        (("allowManagedHooksOnly",), True, BOTH_HOOKS),
        (("strictPluginOnlyCustomization",), ["mcp", "skills"], ("config", "skill")),
    ),
    Case("claude-code", "system/managed-settings.d/a.json", ("allowedMcpServers",), [], SERVER),
    Case("claude-code", "system/managed-mcp.json", ("mcpServers",), {}, SERVER),
    *_cases(
        "codex",
        "system/requirements.toml",
        (("allow_managed_hooks_only",), True, BOTH_HOOKS),
        (("mcp_servers", "other", "identity", "command"), "npx", SERVER),
        (("mcp_servers", NAME, "identity", "command"), "npx", SERVER),
    ),
    Case("gemini", "system/settings.json", ("mcp", "allowed"), ["other"], SERVER),
    Case("gemini", "home/.gemini/trustedFolders.json", (PROJECT,), "DO_NOT_TRUST", SERVER),
    *_cases(
        "kimi-code",
        "home/.kimi-code/mcp.json",
        (("mcpServers", NAME, "enabled"), False, SERVER),
        (("mcpServers", NAME, "disabledTools"), [TOOL], SERVER),
    ),
]
