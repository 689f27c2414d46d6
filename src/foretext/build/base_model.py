"""The model that `--base` starts from, and the options that it settles."""

import os
from dataclasses import replace

from foretext.build.options import TrainOptions
from foretext.errors import ForetextError
from foretext.model.model import Model, is_model, open_binary
from foretext.model.transformer import ROWS, Transformer
from foretext.outputs import ARPA, model_kind
from foretext.text.language import DATA, INCLUDED


def open_base(options: TrainOptions) -> tuple[Model, TrainOptions]:
    """The base, checked, and the options with what it settles."""
    if options.output is not None and model_kind(options.output) == ARPA:
        raise ForetextError("ARPA cannot hold the network that --base trains. Name the output mine.foretext.")
    path, included = options.base_path or _included_path(str(options.base)), ", ".join(INCLUDED)
    if not os.path.isfile(path):
        raise ForetextError(f"--base {path} is neither a file nor an included language. Give a model, or {included}.")
    if not is_model(path) or ROWS not in (base := open_binary(path)).container.arrays:
        raise ForetextError(
            f"{path} is not a model with a network, so there is nothing to fine-tune. "
            f"Train it with --network-passes, or give --base one of {included}."
        )
    base.verify()
    with base.reporting_damage():
        Transformer(base.container.arrays)
    if options.shared and not (base.included or base.shared):
        raise ForetextError(
            f"{path} was not trained with --shared, and the new model would recite its text. "
            "Train it again with --shared, or start from an included language."
        )
    language = base.container.header["options"].get("language")
    if language and options.language not in (None, language):
        raise ForetextError(f"The base's language is {language}. Leave out --language, or choose another --base.")
    unfiltered = options.public_text or base.tokenizer.pretokenized  # Pretokenized text is never filtered.
    return base, replace(options, language=language or options.language, public_text=unfiltered)


def _included_path(code: str) -> str:
    return os.path.join(DATA, f"{INCLUDED[code.lower()]}.foretext")
