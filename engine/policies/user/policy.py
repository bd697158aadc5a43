"""The one adapter: a student's function for a single run, as a policy over many runs."""

import copyreg
import inspect
import pickle
from abc import ABCMeta
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import Any, ClassVar, NoReturn

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.section import LONGEST_TEXT
from ...errors import PolicyError
from ..policy import Policy, PolicyConfig, Pull, State
from .answers import checked_arm, checked_scores
from .arguments import CARRIED, READINGS
from .mistakes import MistakeError, describe
from .program import SECONDS_TO_LOAD, Code, Program, code_of
from .state import require_storable, require_unchanged
from .watchdog import Watch

SECONDS_TO_CHOOSE = 3.0


class _MadeFromProgram(ABCMeta):
    """Such a class has no name to be imported by, so a worker makes it again from its program."""

    program: Program


class UserPolicy(Policy, metaclass=_MadeFromProgram):
    """Each run's `memory` and `rng` move on in the student's code, so a replay runs that too."""

    kind = "own"
    effort = 40
    program: ClassVar[Program]

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        self.last_arm: Ints = np.zeros(self.runs, np.intp)
        self.last_reward: Floats = np.zeros(self.runs)
        self._carried: dict[str, list[Any]] = {
            name: [start(run, config.random_source.seed) for run in config.random_source.runs]
            for name, start in CARRIED.items()
            if name in self.program.wants
        }
        self._asked = 0
        self._scores: list[float] | None = None

    def choose(self, t: int) -> Ints:
        code, arms = self._code(), self.arms
        choose, chosen = code.choose, list[int]()
        columns = [self._argument(parameter, t) for parameter in code.parameters]
        try:
            with Watch(SECONDS_TO_CHOOSE, chosen):
                for arguments in zip(*columns, strict=True) if columns else repeat((), self.runs):
                    answer, self._scores = choose(*arguments), None
                    if isinstance(answer, tuple) and len(answer) == 2:
                        answer, self._scores = answer[0], checked_scores(answer[1], arms)
                    chosen.append(checked_arm(answer, arms))
        except BaseException as error:
            self._fail(
                error, f"round {t:,} of run {self.config.random_source.runs[0] + len(chosen) + 1:,}"
            )
        self._asked = t
        if t.bit_count() == 1:  # often at first, to tell of a mistake long before a checkpoint
            self._check_state()
        return np.array(chosen, np.intp)

    def skip_choice(self, t: int) -> None:
        if self._carried and self._asked != t:
            self.choose(t)

    def update(self, pull: Pull) -> None:
        self.last_arm, self.last_reward = pull.arm, pull.reward

    def save(self) -> State:
        if self._asked:
            self._check_state()
        return super().save() | {"carried": np.frombuffer(pickle.dumps(self._carried), np.uint8)}

    def restore(self, state: State) -> None:
        super().restore({name: value for name, value in state.items() if name != "carried"})
        self._code()  # the memory may hold objects of the student's classes
        self._carried, self._asked = pickle.loads(state["carried"].tobytes()), 0

    def details(self, t: int) -> dict[str, Any]:
        return {"file": self.program.path.name, "scores": self._scores}

    def _argument(self, parameter: inspect.Parameter, t: int) -> Iterable[object]:
        """Its value in each run."""
        if parameter.name in self._carried:
            return self._carried[parameter.name]
        if parameter.name in READINGS:
            return READINGS[parameter.name](self, t)
        return repeat(parameter.default, self.runs)

    def _code(self) -> Code:
        program = self.program
        if program.failure:
            raise PolicyError(program.failure, program.path)
        try:
            return code_of(program.path, program.text)
        except BaseException as error:
            self._fail(error, "", SECONDS_TO_LOAD)

    def _check_state(self) -> None:
        try:
            code = self._code()
            require_unchanged(code.module, code.as_loaded)
            for memory in self._carried.get("memory", ()):
                require_storable(memory)
        except MistakeError as error:
            self._fail(error, f"by round {self._asked:,}")

    def _fail(self, error: BaseException, when: str, seconds: float | None = None) -> NoReturn:
        if isinstance(error, KeyboardInterrupt):
            raise error
        path = self.program.path
        raise PolicyError(describe(error, path, when, seconds or SECONDS_TO_CHOOSE), path) from None


@cache
def policy_of(program: Program) -> type[UserPolicy]:
    members = {
        "program": program,
        "title": " ".join(program.path.stem.split())[:LONGEST_TEXT] or "My policy",
        "uses_pseudo_rewards": "pseudo_means" in program.wants,
    }
    return type("UserPolicy", (UserPolicy,), members)


copyreg.pickle(_MadeFromProgram, lambda policy: (policy_of, (policy.program,)))
