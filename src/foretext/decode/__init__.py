"""Generators, which propose candidates over a mixture of language models."""
