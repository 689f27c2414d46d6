"""Text to a model file: census, vocabulary, shuffle, count, pack, and then any shrinking."""
