"""The components of X."""

from typing import Any

from banditorium.engine.bandits.bandit import Spec
from banditorium.engine.bandits.formulas.components import DISTRIBUTIONS
from banditorium.engine.bandits.formulas.syntax import NAME
from banditorium.engine.core.fields import one_of
from banditorium.engine.errors import InputError
from banditorium.engine.io.reading.toml import parse_toml
from banditorium.engine.io.writing.document import plain_data
from banditorium.engine.io.writing.values import literal

from .. import edits
from .sheet import InputSheet


class LatentSheet(InputSheet):
    """A row for each component of X. Its parameters are written as in a scenario file."""

    wide_column = 2

    def __init__(self, spec: Spec, fault: tuple[str, ...] = ()) -> None:
        super().__init__(spec, fault)
        self._names = list(spec["latent"])
        self.shape = 1 + len(self._names), 3

    def text(self, row: int, column: int) -> str:
        if not row:
            return ("X", "distribution", "parameters")[column]
        keys = dict(self.spec["latent"][self._names[row - 1]])
        distribution = keys.pop("distribution")
        last = sorted(
            plain_data(keys).items(),
            key=lambda item: (item[0] == "unit", item[0] in ("low", "high")),
        )
        parameters = ", ".join(f"{key} = {literal(value)}" for key, value in last)
        return (self._names[row - 1], distribution, parameters)[column]

    def arm(self, row: int, column: int) -> int | None:
        return None

    def is_marked(self, row: int, column: int) -> bool:
        return row > 0 and self.fault[:2] in (("latent",), ("latent", self._names[row - 1]))

    def cleared(self, row: int, column: int) -> str:
        """These cells cannot be empty, so clearing one keeps its text."""
        return self.text(row, column)

    def grown(self, rows: int, columns: int) -> Spec:
        return self.spec

    def enter(self, draft: Spec, row: int, column: int, text: str) -> None:
        latent = draft["latent"]
        name = list(latent)[row - 1]
        if column == 1:
            latent[name] = edits.starter(one_of(text, DISTRIBUTIONS, "distribution"))
        elif column == 2:
            keys: Any = parse_toml(f"_ = {{ {text} }}")["_"]
            latent[name] = keys | {"distribution": latent[name]["distribution"]}
        elif not NAME.fullmatch(new := text.lower()) or new in latent.keys() - {name}:
            raise InputError("a component needs a name of its own, of one word")
        else:
            draft["latent"] = {new if key == name else key: keys for key, keys in latent.items()}
            draft["rewards"] = [
                NAME.sub(lambda word: new if word[0].lower() == name else word[0], formula)
                for formula in draft["rewards"]
            ]
