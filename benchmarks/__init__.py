"""Measurements of speed and memory. docs/performance.md has their method and results."""
