"""The text of an annotated book in one of several languages, before any tool has set it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import chess

from .common import Dice
from .sheets import translated

FIGURINES = str.maketrans("KQRBN", "♔♕♖♗♘")
LONGEST_NOTE = 6
"""In plies."""


@dataclass(frozen=True)
class Language:
    letters: str
    """A code of the product's table, or `fig` for figurines."""
    leads: list[str]
    ends: list[str]
    """What is said before a variation, and after it."""
    players: list[str]
    place: str


LATIN_PLAYERS = ["Réti", "Tartakower", "Euwe", "Grünfeld", "Sämisch", "Maróczy", "Vidmar", "Colle"]
ENGLISH_LEADS = ["Better was", "A plausible try is", "Too slow would be", "He must have feared"]
ENGLISH_ENDS = ["with a fine game.", "and the position is unclear.", "which holds the d5 square."]
LANGUAGES = {
    "en": Language("en", ENGLISH_LEADS, ENGLISH_ENDS, LATIN_PLAYERS, "Hastings"),
    "fig": Language("fig", ENGLISH_LEADS, ENGLISH_ENDS, LATIN_PLAYERS, "London"),
    "de": Language(
        "de",
        ["Besser war", "In Betracht kam", "Zu langsam wäre"],
        ["mit gutem Spiel.", "und das Feld e5 bleibt schwach."],
        LATIN_PLAYERS,
        "Wien",
    ),
    "fr": Language(
        "fr",
        ["Il valait mieux jouer", "On pouvait essayer"],
        ["avec un bon jeu.", "et la case c4 est faible."],
        LATIN_PLAYERS,
        "Paris",
    ),
    "es": Language(
        "es",
        ["Era mejor", "Merecía atención"],
        ["con buen juego.", "y la posición no está clara."],
        LATIN_PLAYERS,
        "Barcelona",
    ),
    "ru": Language(
        "ru",
        ["Лучше было", "Заслуживало внимания", "Слишком медленно"],
        ["с хорошей игрой.", "и позиция неясна.", "и поле d5 остаётся слабым."],
        ["Алехин", "Ботвинник", "Смыслов", "Таль", "Чигорин", "Бронштейн"],
        "Москва",
    ),
}


class Notes(Enum):
    """Where variations stand."""

    PARAGRAPHS = auto()
    RUN_IN = auto()
    BRACKETS = auto()


@dataclass
class Span:
    text: str
    is_main_line: bool = False


@dataclass
class Heading:
    players: str
    place: str


Block = Heading | chess.Board | list[Span]
"""A heading, a diagram or a paragraph."""


@dataclass
class Book:
    language: Language
    notes: Notes
    blocks: list[Block] = field(default_factory=list)
    games: list[dict[str, Any]] = field(default_factory=list)
    """The labels. A variation is the ply that it replaces, and its moves."""

    def line(self, moves: list[str], first: int) -> str:
        words = []
        for ply, san in enumerate(moves, first):
            if self.language.letters == "fig":
                word = san.translate(FIGURINES)
            else:
                word = translated(san, self.language.letters)
            if ply % 2 == 0:
                word = f"{ply // 2 + 1}.{word}"
            elif ply == first:
                word = f"{ply // 2 + 1}...{word}"
            words.append(word)
        return " ".join(words)

    def add_span(self, span: Span) -> None:
        last = self.blocks[-1]
        if isinstance(last, list) and self.notes is not Notes.PARAGRAPHS:
            last.append(span)
        else:
            self.blocks.append([span])

    def add_note(self, dice: Dice, moves: list[str], first: int) -> None:
        line = self.line(moves, first)
        if self.notes is Notes.BRACKETS:
            self.add_span(Span(f"({line})"))
        else:
            lead, end = dice.choice(self.language.leads), dice.choice(self.language.ends)
            self.add_span(Span(f"{lead} {line} {end}"))

    def add_game(self, dice: Dice, moves: list[str]) -> None:
        white, black = dice.sample(self.language.players, 2)
        place = f"{self.language.place} {dice.randint(1920, 1960)}"
        self.blocks.append(Heading(f"{white} – {black}", place))
        board = chess.Board()
        variations = []
        while (done := board.ply()) < len(moves):
            stretch = moves[done : done + dice.randint(1, 12)]
            for san in stretch:
                board.push_san(san)
            is_last = board.ply() == len(moves)
            result = " " + (board.result() if board.is_game_over() else "1-0") if is_last else ""
            self.add_span(Span(self.line(stretch, done) + result, is_main_line=True))
            if is_last:
                break
            if dice.chance(0.2):
                self.blocks.append(board.copy())
            if line := other_line(dice, board):
                self.add_note(dice, line, board.ply() - 1)
                variations.append([board.ply() - 1, line])
        tags = {"White": white, "Black": black}
        self.games.append({"moves": moves, "variations": variations, "tags": tags})


def other_line(dice: Dice, board: chess.Board) -> list[str]:
    """Some moves that could have been played in place of the last one."""
    other = board.copy()
    played = other.pop()
    line = list[str]()
    length = dice.randint(1, LONGEST_NOTE)
    while len(line) < length and (legal := [move for move in other.legal_moves if move != played]):
        line.append(other.san_and_push(dice.choice(legal)))
    return line
