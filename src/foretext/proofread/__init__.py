"""Find the mistakes in a finished text, by Mays, Damerau and Mercer's noisy channel.

Each word has rivals that it could be a mistake for. The n-grams screen them all at once, the network scores the few
that are left on the words around them, and `odds.py` weighs that against how likely the slip is.
"""
