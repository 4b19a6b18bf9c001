"""The recall index. A *card* is what it keeps of one thought, item, goal or decision.

Cards follow from the logs, so that a project can be searched without replaying its sessions.
"""
