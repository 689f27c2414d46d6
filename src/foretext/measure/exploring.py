"""foretext.explore."""

import json
import os
from typing import Any

from foretext.atomic import StrPath
from foretext.build.budget import Budget
from foretext.build.options import TrainOptions
from foretext.corpus.corpus import Corpus
from foretext.corpus.sources import Paths
from foretext.corpus.strings import Texts
from foretext.measure.report import fragment, render
from foretext.measure.survey import survey
from foretext.outputs import REPORT, Output, Outputs


class Report(dict[str, Any]):
    """The facts that `foretext explore --json` prints. A notebook shows them as the report's page."""

    def __init__(self, facts: dict[str, Any], private: bool = False) -> None:
        super().__init__(facts)
        self._private = private

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """As HTML, or as JSON if the name ends in .json. Without `force` it replaces only a report."""
        self._write(Outputs(force=force).claim(path, REPORT)._replace(private=self._private))

    def _write(self, output: Output) -> None:
        as_json = os.fspath(output.path).lower().endswith(".json")
        with output.open() as file:
            file.write((json.dumps(self, ensure_ascii=False) if as_json else render(self)).encode())

    def _repr_html_(self) -> str:
        return fragment(self)

    def __repr__(self) -> str:
        return f"<Report of {self['words']:,} words, with the keys {', '.join(self)}>"


def explore(
    files: Paths | None = None, *, texts: Texts | None = None, output: StrPath | None = None, **choices: Any
) -> Report:
    """Describe files, or else strings. The options are those of `foretext explore`, and `output` is its `-o`."""
    options = TrainOptions.of("explore", choices)
    corpus = Corpus(files, options, Budget.of(options.memory).longest_line, texts)
    outputs = Outputs([*corpus.paths, *options.side_inputs], options.force)
    claimed = None if output is None else outputs.claim(output, REPORT)
    report = Report(survey(corpus, options), outputs.private())
    if claimed:
        report._write(claimed)
    return report
