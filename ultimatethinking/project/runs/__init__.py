"""The commands that an agent was seen to run: see docs/runs.md. We never run one ourselves."""
