"""What the HTTP API takes and gives, and its limits."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from foretext.lm.context import MESSAGE_WINDOW, WINDOW
from foretext.predict.loading import included_languages
from foretext.predict.predictor import LONGEST_CANDIDATE

MAX_BODY = 256_000  # bytes
MAX_CHECKED = 100_000  # characters
MAX_K, MAX_RANKED = 100, 300
MAX_SCORED = 10_000  # characters


def _whole(number: object) -> object:
    """JSON has one kind of number, so 3.0 is 3."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _included(codes: str | list[str]) -> str | list[str]:
    if not set(listed(codes)) <= included_languages().keys():
        raise ValueError(f"choose from {', '.join(included_languages())}, or serve a model of your own with --model")
    return codes


def listed(codes: str | list[str]) -> list[str]:
    return [code.lower() for code in ([codes] if isinstance(codes, str) else codes)]


Count = Annotated[int, Field(ge=1, le=MAX_K, description="How many suggestions."), BeforeValidator(_whole)]
Language = Annotated[
    str | list[str],
    Field(description="An included language's code, or a list. They are mixed with any model of the server's own."),
    AfterValidator(_included),
]
Answered = Annotated[
    str, Field(description=f"The message being answered. Its last {MESSAGE_WINDOW} characters matter.")
]


class Start(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", json_schema_extra={"examples": [{"text": "I want to g"}]})

    text: Annotated[str, Field(description=f"The text before the cursor. Its last {WINDOW} characters or so matter.")]
    context: Answered = ""
    language: Language = []


class Question(Start):
    k: Count = 3


class Suggestion(BaseModel):
    word: str = Field(description="Cased, ready to insert. From /api/phrases, several words.")
    probability: float = Field(description="A score instead, if `measure` says so.")
    order: int = Field(description="The longest n-gram behind it.")
    start: int = Field(description="Where the text that it replaces begins, in code points.")


class Suggestions(BaseModel):
    suggestions: list[Suggestion] = Field(description="Best first.")
    measure: Literal["probability", "score"]


class Cursor(BaseModel):
    model_config = ConfigDict(
        strict=True, extra="forbid", json_schema_extra={"examples": [{"before": "I recie", "after": "ve it"}]}
    )

    before: str = Field(description=f"The text before the cursor. Its last {WINDOW} characters or so matter.")
    after: str = Field("", description=f"The text after the cursor. Its first {WINDOW} characters matter.")
    context: Answered = ""
    k: Count = 8
    language: Language = []


class Edit(BaseModel):
    start: int = Field(description="Where the text that it replaces begins, in code points of `before` + `after`.")
    end: int = Field(description="Where that text ends.")
    text: str = Field(description="What to put there, with every space that is needed. The cursor goes after it.")
    label: str = Field(description="What a button shows.")
    kind: Literal["word", "correction", "phrase", "entry"]
    probability: float = Field(description="Given the letters typed.")
    language: str = Field(description="The code of the language being written, or empty if its model names none.")
    spaced_marks: str = Field(description="The marks that this language sets off with a space, as French does `?`.")


class Edits(BaseModel):
    edits: list[Edit] = Field(description="Best first.")


class Letters(BaseModel):
    letters: dict[str, float] = Field(description="Each character's probability, likeliest first. They sum to 1.")


def _rankable(candidate: str) -> str:
    if not candidate.strip() or len(candidate) > LONGEST_CANDIDATE:
        raise ValueError(f"a candidate has up to {LONGEST_CANDIDATE} characters, and is not blank")
    return candidate


class Board(Start):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "I want", "candidates": ["ice cream", "?"]}]})

    candidates: list[Annotated[str, AfterValidator(_rankable)]] = Field(
        description=f"Words, phrases or marks, of up to {LONGEST_CANDIDATE} characters each.", max_length=MAX_RANKED
    )


class Ranked(BaseModel):
    candidate: str
    probability: float


class Ranking(BaseModel):
    ranking: list[Ranked] = Field(description="Best first. The probabilities sum to 1.")


class Passage(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    # Pydantic's own max_length would refuse a lone surrogate.
    text: str = Field(description="Each line is scored on its own.", json_schema_extra={"maxLength": MAX_SCORED})
    language: Language = Field([], description="One code, to score with that included model in place of the server's.")


class Score(BaseModel):
    log10_probability: float = Field(description="The sum of `lines`.")
    lines: list[float] = Field(description="The log10 probability of each line under the n-grams, its end included.")


class Writing(BaseModel):
    model_config = ConfigDict(
        strict=True, extra="forbid", json_schema_extra={"examples": [{"text": "They lost there homes."}]}
    )

    text: str = Field(description="A line break ends a paragraph.", json_schema_extra={"maxLength": MAX_CHECKED})
    language: Language = []


class Mistake(BaseModel):
    start: int = Field(description="Where it begins, in code points.")
    end: int = Field(description="Where it ends. It may hold two words.")
    replacements: list[str] = Field(description="Best first, and cased to fit. There may be none.")


class Mistakes(BaseModel):
    mistakes: list[Mistake] = Field(description="In order of position.")


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    order: int
    method: str
    neural: bool
    profile: bool
    languages: list[str] = Field(description="The codes that a request's `language` may name.")


class Problem(BaseModel):
    detail: str = Field(description="The cause and the fix. It never quotes the request.")
