"""A small transformer on the CPU: the probability of each next token, given the text so far.

    checkpoint -> architectures -> graph    convert safetensors to an int8 ONNX graph, once
    store                                   finds, downloads and keeps converted models
    tokenizer, runtime, cache               text to tokens; one forward pass; what passes leave behind
    model                                   TokenModel, which joins them

Importing this package imports none of the libraries that run the model. Making a TokenModel does.
"""

from foretext.lm.pretrained.model import DEFAULT_MODEL, TokenModel

__all__ = ["DEFAULT_MODEL", "TokenModel"]
