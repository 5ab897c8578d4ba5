"""Timings, each as a ratio of two things measured in the same run. See docs/performance.md."""
