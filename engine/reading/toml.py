"""TOML as people type and paste it, with errors that show the line."""

import re
import tomllib

from ..errors import InputError, located


def as_typed(text: str) -> str:
    # Text copied from slides and web pages brings no-break spaces, which nobody can see.
    return re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")


def parse_toml(text: str) -> dict[str, object]:
    text = as_typed(text)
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
    excerpt = line[max(column - 40, 0) : column + 40].strip()
    advice = " (use straight quotes)" if line.startswith(tuple("“”„‘’"), column) else ""
    return f": {''.join(c if c.isprintable() else '�' for c in excerpt)}{advice}"
