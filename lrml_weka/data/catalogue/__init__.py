"""The benchmarks' data sets, and their downloads."""
