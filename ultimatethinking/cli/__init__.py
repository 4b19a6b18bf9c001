"""The command line: its commands, and the code that only they use."""
