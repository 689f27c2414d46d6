"""What the page sends."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

UNREADABLE = "The page sent something that the server cannot read. Reload it."
_MOST_TEXT = 5000  # a little more than the client sends
_MOST_CHECKED = 20_000


def _whole(text: object) -> object:
    """JavaScript can cut an emoji in half."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if isinstance(text, str) else text


Text = Annotated[str, BeforeValidator(_whole)]
Languages = Annotated[list[Annotated[Text, Field(max_length=8)]], Field(max_length=8)]


class Hello(BaseModel):
    tokens: list[str] = Field([], max_length=2)  # from the address, and from the browser's storage
    languages: Languages = []  # a guest's choice. The owner's is in their settings.


class Typed(BaseModel):
    id: int
    before: Text = Field(max_length=_MOST_TEXT)
    after: Text = Field("", max_length=_MOST_TEXT)
    context: Text = Field("", max_length=_MOST_TEXT)
    slots: int = Field(8, ge=1, le=9)
    rows: int = Field(10, ge=1, le=50)
    method: str = ""
    compare: bool = False
    why: Text = Field("", max_length=200)  # a word to explain, in place of the winner
    why_method: str = ""


class Keep(BaseModel):
    """What looked like a mistake, and is meant."""

    written: Text = Field(max_length=200)
    before: Text = Field(max_length=200)
    learning: bool


class Check(BaseModel):
    id: int
    text: Text = Field(max_length=_MOST_CHECKED)
    keep: list[Keep] = Field([], max_length=100)  # sent with each check until one of those is answered


class Action(BaseModel):
    action: Literal["list", "switch", "erase", "add", "remove", "forget", "undo", "block", "allow", "unrule", "keep"]
    value: Text = ""
    shortcut: Text = ""
    prefix: Text = ""


class TypedPart(BaseModel):
    """A part of a draft that the writer typed, with some of the text on each side of it."""

    before: Text
    text: Text
    after: Text = ""


class Draft(BaseModel):
    id: str = Field(min_length=8)
    passages: list[TypedPart]


class Change(BaseModel):
    """To the writer's settings."""

    neural: bool | None = None
    neural_size: Literal["135M", "360M"] | None = None
    declined: list[Literal["neural", "learning"]] = []
    languages: Languages | None = None
    bar: dict[str, Any] | None = None  # some of its fields, which `change_settings` checks


class FileChoices(BaseModel):
    """An upload's name, and the writer's answers so far to what it takes to read it."""

    name: str = Field(min_length=1, max_length=255)
    encoding: str = "utf-8"
    member: str | None = None
    column: str | None = None
    format: str | None = None
    author: str | None = None  # "*" is everyone
    unreadable: str | None = None  # "skip" leaves out those files of a zip
    session: str = ""
