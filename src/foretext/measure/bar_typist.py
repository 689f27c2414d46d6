"""A simulated writer types a document with the bar of edits, and counts the presses."""

from functools import cache

from foretext.lm.context import WINDOW
from foretext.predict.predictor import Predictor
from foretext.predict.suggestion import Edit

# For each figure, the presses that the first edit costs, and those that any other does.
PICK_COSTS = {"bar": (1, 1), "presses": (1, 2), "chords": (2, 2)}


def presses_to_type(predictor: Predictor, document: str, slots: int, context: str = "") -> list[int]:
    """For each of PICK_COSTS. The writer makes the move that gains most over its cost, and of equals the longest."""
    document, context = document.replace("’", "'"), context.replace("’", "'")

    @cache
    def cursors_after_edits(cursor: int) -> list[int]:
        cut = max(cursor - 2 * WINDOW, 0)  # No answer depends on more, and slicing a long document would be slow.
        edits = predictor.edits(document[cut:cursor], "", slots, context)
        return [_cursor_after(each._replace(start=cut + each.start), document, cursor) for each in edits]

    totals = []
    for first, other in PICK_COSTS.values():
        cursor = presses = 0
        while cursor < len(document):
            moves = [(end, other if slot else first) for slot, end in enumerate(cursors_after_edits(cursor))]
            cursor, cost = max([(cursor + 1, 1), *moves], key=lambda move: (move[0] - move[1], move[0]))
            presses += cost
        totals.append(presses)
    return totals


def _cursor_after(edit: Edit, document: str, cursor: int) -> int:
    """The cursor stays where it is unless the edit writes whole words of the document, with their capitals."""
    written = edit.text.replace("’", "'")
    if written.endswith(" ") and document.startswith(written, edit.start):
        return edit.start + len(written)
    written = written.removesuffix(" ")  # Front ends take that space back when a mark or a line break is typed.
    end = edit.start + len(written)
    return end if document.startswith(written, edit.start) and not document[end : end + 1].isalnum() else cursor
