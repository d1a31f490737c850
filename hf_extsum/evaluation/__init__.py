"""Scoring summaries against references: baselines, reports, significance, plots."""
