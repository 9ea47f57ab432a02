"""What players write on a scoresheet."""

from . import typefaces
from .common import Dice

LATIN_PIECES = [*"KQRBN" * 4, *"KDTLS" * 2, *"RDTACFP", *"EGZVJHWMOI", "Kt", "Sp"]
CYRILLIC_PIECES = ["Кр", *"ФЛСК" * 2, *"ЦДТОБМНАВ", "Вз", "Лд"]
RESULTS = ["1-0", "0-1", "1 - 0", "0 - 1", "1:0", "0:1", "1", "0", "1/2", "½", "½", "½-½", "½ : ½"]
RESULTS += ["1/0", "0/1", "½", "1/2-1/2"]
ENDINGS = ["Resigns", "resign", "Ab.", "aufg.", "Draw", "Remis", "Tablas", "mate"]
MONTHS = ["Jan", "Feb", "March", "April", "May", "June", "Juli", "Aug", "Sept", "October", "Nov"]
MONTHS += ["Dec", "Enero", "mars", "Mai", "Agosto", "Okt", "Dez", "January", "febrero", "Marzo"]
MONTHS += ["avril", "Junio", "July", "August", "September", "novembre", "December", "Oct"]


def descriptive(dice: Dice) -> str:
    """A move in English or Spanish descriptive notation; it need not be legal."""
    rank = dice.choice("12345678")
    if dice.chance(0.3):
        return dice.choice("PPRDTAC") + rank + dice.choice(["R", "D", "A", "C", "T", "AR", "CD"])
    piece, other = (dice.choice([*"PPPKQRBN", "Kt", "Kt"]) for _ in "ab")
    if dice.chance(0.1):
        piece = dice.choice("KQ") + dice.choice(["R", "Kt", "N", "P", "B"])
    check = dice.choice([""] * 6 + ["ch", "+"])
    link = "x" if dice.chance(0.3) else "-"
    space = dice.choice(["", " "])
    if link == "x":
        return space.join([piece, link, other]) + check
    file = dice.choice([*"KQRBN", "Kt"])
    if file not in "KQ" and dice.chance(0.4):
        file = dice.choice("KQ") + file
    if rank == "1" and dice.chance(0.5):
        rank = ""
    return space.join([piece, link, file + rank]) + check


def move(dice: Dice) -> str:
    """A move in any language. Squares are uniform: the search, not the model, knows chess."""
    pieces = LATIN_PIECES
    files = "abcdefgh"
    if dice.chance(0.1):
        pieces = CYRILLIC_PIECES
        files = dice.choice([files] * 4 + ["абвгдежз"])
    elif dice.chance(0.12):
        pieces = list("ΡΒΠΑΙ")
        files = "αβγδεζηθ"
    elif dice.chance(0.04):
        files = files.upper()
    if dice.chance(0.04):
        return dice.choice(["0-0", "0-0", "O-O", "0-0-0", "O-O-O", "00"])
    if dice.chance(0.03):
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


def clock_time(dice: Dice) -> str:
    minutes = dice.randint(1, 59)
    hours = dice.choice("011")
    return dice.choice([str(minutes)] * 3 + [f"{hours}{mark}{minutes:02}" for mark in ":."])


def date(dice: Dice) -> str:
    day, month = dice.randint(1, 31), dice.randint(1, 12)
    year = dice.choice([dice.randint(2000, 2039)] * 5 + [dice.randint(1850, 1999)])
    if dice.chance(0.2):
        name = dice.choice(MONTHS)
        stop = dice.choice(["", "", ",", "."])
        return dice.choice([f"{day}{stop} {name} {year}", f"{name} {day}{stop} {year}"])
    width = dice.choice([1, 2])
    parts = [f"{day:0{width}}", f"{month:0{width}}"][:: dice.choice([1, -1])]
    parts.append(dice.choice([str(year), str(year)[2:]]))
    return dice.choice("..//-").join(parts[:: dice.choice([1] * 9 + [-1])])


def name(dice: Dice) -> str:
    """One part of a name."""
    word = dice.choice(dice.choice([typefaces.proper_names(), typefaces.words("spanish")]))[:9]
    return word.upper() if dice.chance(0.25) else word.capitalize()


def full_name(dice: Dice) -> str:
    first, last = name(dice), name(dice)
    return dice.choice([f"{first} {last}"] * 3 + [f"{last}, {first}", f"{first[0]}. {last}", last])


def header_value(dice: Dice) -> str:
    """A name, a date, a number or a result."""
    kind = dice.random()
    if kind < 0.3:
        return date(dice)
    if kind < 0.58:
        return str(
            dice.choice([dice.randint(0, 12), dice.randint(1, 99), int(dice.scale(1, 2800))])
        )
    if kind < 0.75:
        return dice.choice(RESULTS + RESULTS + ENDINGS)
    if kind < 0.85:
        return f"{name(dice)[-dice.randint(1, 4) :]}{dice.choice(' ,.')} {name(dice)[:6]}"
    return name(dice)
