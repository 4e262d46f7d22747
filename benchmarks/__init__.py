"""Accuracy and speed measurements. Run each with `python -m benchmarks.NAME`."""
