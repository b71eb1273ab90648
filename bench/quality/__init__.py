"""Measures how well the algorithms search. `make quality` runs it; see docs/quality.md."""
