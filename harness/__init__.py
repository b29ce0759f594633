"""What the tests, the benchmarks and the demos share. None of it is installed."""
