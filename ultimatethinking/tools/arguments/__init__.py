"""Schemas and argument parsing, both derived from a tool's one input model."""
