"""Side-by-side timings against the usual way of doing each job. Run `python -m benchmarks`."""
