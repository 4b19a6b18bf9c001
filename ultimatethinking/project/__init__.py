"""The user's files: which project they belong to, and the lines that thoughts cite."""
