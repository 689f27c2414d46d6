"""Evaluation and the corpus report."""
