"""The tokeniser, its options, and the rules and word lists of each language."""
