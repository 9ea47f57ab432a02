"""The text of a line in a chess book: stretches of moves and of words, in six languages."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import scribbles, typefaces
from .common import Dice
from .forms import LABELS

FIGURINES = "♔♕♖♗♘"
SIGNS = ["±", "∓", "⩲", "⩱", "∞", "†", "=", "+-", "-+", "+–", "–+", "□", "→", "↑", "⇆"]
CHESS_WORDS = (
    "White Black to move play and wins resigns mate in the of a is with after if then Game Diagram"
    " Solutions draw threatens better Opening Defence Gambit Variation Weiß Schwarz am Zug"
    " pawn rook knight bishop queen king (D) a) b) b1) c2) GM IM"
).split() + LABELS
LANGUAGES = {
    "american-english": 12,
    "ngerman": 2,
    "french": 1.5,
    "spanish": 1.5,
    "russian": 3,
    "greek": 1.5,
}
FORTUNES = Path("/usr/share/games/fortunes")
PUNCTUATED = ["{}"] * 36 + ["{},", "{}."] * 4
PUNCTUATED += ["{}:", "{};", "({}", "{})", "{}’s", "“{}”", "{}-", "[{}]", "{}!", "{}?", "{{{}}}"]


@dataclass(frozen=True)
class Run:
    """A stretch of a line that is set in one face."""

    text: str
    is_moves: bool


@cache
def _running_text(language: str) -> list[str]:
    """Words in their natural order and frequency, in English or Russian."""
    folder, letters = (FORTUNES / "ru", "А-яё") if language == "russian" else (FORTUNES, "A-Za-z")
    files = sorted(folder.glob("*.u8"))[:20]
    text = " ".join(file.read_text("utf-8", "ignore") for file in files)
    return re.findall(f"[{letters}]{{1,12}}", text)


@cache
def _greek() -> list[str]:
    return Path("/usr/share/hunspell/el_GR.dic").read_text("iso-8859-7").split()[1::20]


def _words(dice: Dice, language: str, count: int) -> list[str]:
    if language == "russian" or (language == "american-english" and dice.chance(0.6)):
        text = _running_text(language)
        start = dice.randrange(len(text) - count)
        return text[start : start + count]
    listed = _greek() if language == "greek" else typefaces.words(language)
    chess_share = 0 if language == "greek" else 0.2
    chosen = (CHESS_WORDS if dice.chance(chess_share) else listed for _ in range(count))
    return [dice.choice(words)[: dice.randint(1, 14)] for words in chosen]


def _number(dice: Dice) -> str:
    """A page, a year, a rating, an opening's code or a result."""
    return dice.choice(
        [str(int(dice.scale(1, 2900)))] * 5
        + [str(dice.randint(1850, 2030)), f"({dice.randint(1200, 2850)})"]
        + [f"{dice.choice('ABCDE')}{dice.randrange(100):02}", f"{dice.choice('ABEGJMRSV')}."]
        + ["1-0", "0–1", "1:0", "½-½", "—", "–", "*", "&", "1/2", "...", "5%"]
    )


def _dressed(dice: Dice, word: str) -> str:
    if dice.chance(0.08):
        return _number(dice)
    word = dice.choices([word, word.capitalize(), word.upper()], [14, 4, 1])[0]
    return dice.choice(PUNCTUATED).format(word)


def _move(dice: Dice, style: str, language: str) -> str:
    if style == "descriptive":
        text = scribbles.descriptive(dice).replace("-", dice.choice(["-", "—", "—", " - ", " to "]))
        text = re.sub(r"(?<=[A-Zt])(?=[A-Z\d])", dice.choice(["", "", " "]), text)
        text = text.replace("x", dice.choice(["x", "×", " x ", " × "]))
        return dice.choice([text] * 12 + ["Castles", text + " ch", text[:-1] + " sq", text + " !"])
    text = scribbles.move(dice)
    wants_greek = language == "greek" and dice.chance(0.7)
    while bool(re.search("[Α-ω]", text)) != wants_greek:
        text = scribbles.move(dice)
    if style == "figurine":
        text = re.sub("^(Kt|Кр|(?!O)[A-ZА-ЯΑ-Ω])|(?<==)[A-Z]", dice.choice(FIGURINES), text)
    if dice.chance(0.12):
        text += dice.choice(["!", "!", "?", "!?", "?!", "!!", "??"])
    if dice.chance(0.06):
        text += dice.choice(["", "", " "]) + dice.choice(SIGNS)
    if dice.chance(0.1):
        text += dice.choice(",,.;))]")
    return text.replace("x", dice.choice("xx×")).replace("-", dice.choice("-–"))


def line(dice: Dice) -> list[Run]:
    """More runs than a line has room for."""
    style = dice.choices(["letters", "figurine", "descriptive"], [4, 4, 1.5])[0]
    language = dice.choices(list(LANGUAGES), list(LANGUAGES.values()))[0]
    dots = dice.choice([".", ".", ". ", ". ", " "])
    black_dots = dice.choice(["...", "...", "... ", ". . . ", " ... ", " . . . ", ". ... "])
    share_of_moves = dice.choice([0.15, 0.5, 0.6, 0.9])
    runs = []
    for _ in range(8):
        if dice.chance(share_of_moves):
            number = f"{dice.choice(['('] * 2 + ['['] + [''] * 14)}{int(dice.scale(1, 120))}"
            lead = dice.choice([number + dots] * 8 + [number + black_dots] * 2 + ["", "..."])
            moves = (_move(dice, style, language) for _ in range(dice.randint(1, 2)))
            runs.append(Run(lead + " ".join(moves), True))
        else:
            words = _words(dice, language, dice.randint(1, 4))
            runs.append(Run(" ".join(_dressed(dice, word) for word in words), False))
    return runs
