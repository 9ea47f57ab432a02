"""What players write on a scoresheet."""

from . import typefaces
from .common import Dice

LATIN_PIECES = [*"KQRBN" * 4, *"KDTLS" * 2, *"RDTACFP", *"EGZVJHWMOI", "Kt", "Sp"]
CYRILLIC_PIECES = ["Кр", *"ФЛСК" * 2, *"ЦДТОБМНАВ", "Вз", "Лд"]
RESULTS = ["1-0", "0-1", "1/2", "1/2-1/2", "1:0", "0:1", "Resigns", "Draw", "Remis", "mate"]


def descriptive(dice: Dice) -> str:
    """A move in English or Spanish descriptive notation; it need not be legal."""
    rank = dice.choice("12345678")
    if dice.chance(0.3):
        return dice.choice("PPRDTAC") + rank + dice.choice(["R", "D", "A", "C", "T", "AR", "CD"])
    piece, other = (dice.choice([*"PPPKQRBN", "Kt"]) for _ in "ab")
    if dice.chance(0.3):
        return f"{piece}x{other}{dice.choice(['', '', 'ch', '+'])}"
    return f"{piece}-{dice.choice([*'KQRBN', 'KB', 'QB', 'KN', 'QN', 'KR', 'QR'])}{rank}"


def move(dice: Dice) -> str:
    """A move in any language. Squares are uniform: the search, not the model, knows chess."""
    pieces = LATIN_PIECES
    files = "abcdefgh"
    if dice.chance(0.1):
        pieces = CYRILLIC_PIECES
        files = dice.choice([files] * 4 + ["абвгдежз"])
    elif dice.chance(0.06):
        pieces = list("ΡΒΠΑΙ")
        files = "αβγδεζηθ"
    elif dice.chance(0.04):
        files = files.upper()
    if dice.chance(0.04):
        return dice.choice(["0-0", "0-0", "O-O", "0-0-0", "O-O-O", "00"])
    if dice.chance(0.04):
        return descriptive(dice)
    file = dice.choice(files)
    rank = dice.choice("12345678")
    takes = dice.choice(["x"] * 6 + [":", ""]) if dice.chance(0.28) else None
    piece = dice.choice(pieces) if dice.chance(0.7) else ""
    if dice.chance(0.04):
        origin = dice.choice(files) + dice.choice("12345678") + (takes or "-")
    elif piece:
        origin = (dice.choice(files * 3 + "12345678") if dice.chance(0.12) else "") + (takes or "")
    else:
        origin = "" if takes is None else dice.choice(files) + takes
    target = file if takes is not None and not piece and dice.chance(0.1) else file + rank
    if not piece and rank in "18" and dice.chance(0.3):
        target += dice.choice(["={}", "={}", "{}", "({})", "/{}"]).format(dice.choice(pieces))
    suffix = dice.choice([*"+" * 12, "#", "#", "++", "!", "?", "(=)"]) if dice.chance(0.14) else ""
    return piece + origin + target + suffix


def header_value(dice: Dice) -> str:
    """A name, a date, a number or a result."""
    kind = dice.randrange(6)
    if kind == 0:
        parts = (
            dice.randint(1, 31),
            dice.randint(1, 12),
            dice.randint(0, 30) + dice.choice([0, 2000]),
        )
        return dice.choice("./-").join(map(str, parts))
    if kind == 1:
        return str(int(dice.scale(1, 2800)))
    if kind == 2:
        return dice.choice(RESULTS)
    word = dice.choice(typefaces.words(dice.choice(["american-english", "spanish", "french"])))[:9]
    return word.upper() if dice.chance(0.3) else word.capitalize()
