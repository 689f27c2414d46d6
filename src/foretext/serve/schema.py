"""What the HTTP API takes and gives, and its limits."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from foretext.lm.context import WINDOW

MAX_BODY = 256_000  # bytes
MAX_K = 100
MAX_SCORED = 10_000  # characters


def _whole(number: object) -> object:
    """JSON has one kind of number, so 3.0 is 3."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


class Question(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", json_schema_extra={"examples": [{"text": "I want to g"}]})

    text: Annotated[str, Field(description=f"The text before the cursor. Its last {WINDOW} characters or so matter.")]
    k: Annotated[int, Field(ge=1, le=MAX_K, description="How many suggestions."), BeforeValidator(_whole)] = 3


class Suggestion(BaseModel):
    word: str = Field(description="Cased, ready to insert. From /api/phrases, several words.")
    probability: float = Field(description="A score instead, if `measure` says so.")
    order: int = Field(description="The longest n-gram behind it.")
    start: int = Field(description="Where the text that it replaces begins, in code points.")


class Suggestions(BaseModel):
    suggestions: list[Suggestion] = Field(description="Best first.")
    measure: Literal["probability", "score"]


class Passage(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    # Pydantic's own max_length would refuse a lone surrogate.
    text: str = Field(description="Each line is scored on its own.", json_schema_extra={"maxLength": MAX_SCORED})


class Score(BaseModel):
    log10_probability: float = Field(description="The sum of `lines`.")
    lines: list[float] = Field(description="The log10 probability of each line under the n-grams, its end included.")


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    order: int
    method: str
    neural: bool
    profile: bool


class Problem(BaseModel):
    detail: str = Field(description="The cause and the fix. It never quotes the request.")
