"""ARPA, the text format of backoff models."""
