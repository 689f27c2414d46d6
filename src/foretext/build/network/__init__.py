"""Train the transformer. This is the only package that imports PyTorch."""
