"""TOML as people type and paste it, with errors that show the line and how to mend it."""

import re
import tomllib

from ...errors import InputError, located

# Each pattern is looked for in the line, with ‸ where the parser gave up. The first found counts.
_ADVICE = {
    "‸[“”„‘’]": "use straight quotes",
    "‸[−–]": "write a minus as -",
    r"^‸\{\\rtf": "save the file as plain text",
    "^‸```": "delete this line",
    r"^\s*‸(//|;|%)": "a comment starts with #",
    r"^\s*‸\[": "a list above lacks its closing ]",
    r"(?i)^\s*\[(policy|panel|sweep|beat)‸\]": "to have several, write double brackets: [[ ]]",
    r"^[\w\s]+‸:": "write = in place of the colon",
    r'=\s*"[A-Za-z]:\\': "write / between folders",
    r"‸-?\.\d": "write a 0 before the point",
    r"\d‸ ?[%/]": "write it as a decimal, such as 0.25",
    r"=\s*-?\d+‸,\d+\s*(#|$)": "write a number without commas, as in 10000 or 0.5",
    r"=[^[]*‸[,(]": "write a list in square brackets",
    r"\[.*[\d\"\]]\s+‸[-\d\"[]": "put a comma between the items",
    r"‸(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"[=[,]\s*‸[^\W\d]": "put text in quotes",
    r'^[^"]*("[^"]*"[^"]*)*"[^"]*‸$': "the closing quote is missing",
}


def normalised_text(text: str) -> str:
    # Text copied from slides and web pages brings no-break spaces, which nobody can see.
    return re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")


def parse_toml(text: str) -> dict[str, object]:
    text = normalised_text(text) + "\n"  # so that a mistake in the last line has a line number too
    with located("not valid TOML"):
        try:
            return tomllib.loads(text)
        except RecursionError:
            raise InputError("brackets are nested too deeply") from None
        except ValueError as error:
            raise InputError(f"{error}{_quoted_line(text, str(error))}") from None


def _quoted_line(text: str, message: str) -> str:
    place = re.search(r"at line (\d+), column (\d+)\)$", message)
    if not place:
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
    before, after = line[max(column - 40, 0) : column], line[column : column + 40]
    excerpt = "".join(c if c.isprintable() else "�" for c in (before + after).strip())
    if message.startswith("Cannot overwrite"):
        return f": {excerpt} (this key is given twice)"
    advice = (f" ({how})" for sign, how in _ADVICE.items() if re.search(sign, f"{before}‸{after}"))
    return f": {excerpt}{next(advice, '')}"
