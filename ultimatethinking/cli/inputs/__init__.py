"""Reads the files that people hand to a command: exports, tool arguments and transcripts."""
