"""The arrays of a model, its file, look-ups and the smoothing formulas."""
