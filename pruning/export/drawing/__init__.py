"""Translates a chart's panels into Matplotlib's artists, for files and for a caller's own axes."""
