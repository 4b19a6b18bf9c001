"""The methods of `benchmarks.accuracy`, one function for each data file."""
