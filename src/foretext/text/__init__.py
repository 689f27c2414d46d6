"""Files to lines to tokens. One tokeniser serves training and queries."""
