"""The shapes of findings. They are plain dictionaries, as in the JSON output."""

from typing import Literal, TypedDict

Status = Literal["sure", "check"]
# Four [x, y] in pixels of the upright input, clockwise from the top left.
Corners = list[list[int]]


class _Source(TypedDict):
    file: str


class Source(_Source, total=False):
    page: int


class Reason(TypedDict):
    """A doubt or a remark. It also has the fields that its message uses."""

    code: str
    message: str
    doubt: bool


class Candidate(TypedDict):
    piece: str | None
    probability: float


class Doubt(TypedDict):
    square: str
    candidates: list[Candidate]


class _Diagram(TypedDict):
    type: Literal["diagram"]
    sources: list[Source]
    status: Status
    fen: str
    confidence: float
    white_at_bottom: bool
    corners: Corners
    facing_from: str
    turn_from: str


class Diagram(_Diagram, total=False):
    number: int
    caption: str
    doubts: list[Doubt]
    notes: list[str]
    reasons: list[Reason]


class Place(TypedDict):
    source: int
    corners: Corners


class _Move(TypedDict):
    san: str
    uci: str
    status: Status
    confidence: float


class Move(_Move, total=False):
    alternatives: list[str]
    nags: list[int]
    comment: str
    variations: list["Line"]
    places: list[Place]


class _Line(TypedDict):
    moves: list[Move]


class Line(_Line, total=False):
    comment: str


class OtherReading(TypedDict):
    locale: str
    moves: list[str]


class _Game(TypedDict):
    type: Literal["game"]
    sources: list[Source]
    status: Status
    verdict: Literal["unique", "ambiguous", "inconsistent"]
    locale: str
    start: str | None
    tags: dict[str, str]
    result: str
    moves: list[Move]


class Game(_Game, total=False):
    unsure_tags: dict[str, str]
    comment: str
    other_readings: list[OtherReading]
    notes: list[str]
    reasons: list[Reason]


class Failure(TypedDict):
    """An input that could not be read."""

    type: Literal["error"]
    sources: list[Source]
    code: str
    message: str


Finding = Diagram | Game | Failure
