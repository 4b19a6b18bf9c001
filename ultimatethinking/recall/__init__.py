"""Reads a project's earlier work from its cards: what held, what failed, and what is open."""
