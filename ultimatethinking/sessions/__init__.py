"""Runs calls against sessions.

Every change that a tool asks for is written here. The only other writers are the commands that
import, delete and prune whole sessions, and `lint`, which prepares a store of its own in memory.
"""
