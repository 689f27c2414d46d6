"""A key press, and the views of it that a predictor gives."""
