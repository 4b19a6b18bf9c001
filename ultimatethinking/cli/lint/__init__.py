"""Runs the checks over thoughts that were recorded earlier, in memory and writing nothing."""
