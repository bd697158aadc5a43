"""One step in the history of the bandit being edited."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import ref

from banditorium.engine.bandits import Bandit
from banditorium.engine.bandits.bandit import Spec
from banditorium.engine.bandits.beliefs import DEFAULT_BELIEFS, Beliefs
from banditorium.engine.io.reading.bandit import read_bandit


class BuiltSpec(Spec):
    """Keys that come with their bandit, which may be linked to a file. An edit gives plain keys."""

    def __init__(self, bandit: Bandit) -> None:
        super().__init__(bandit.spec())
        self.bandit = bandit


class Version(NamedTuple):
    spec: Spec
    beliefs: Beliefs = DEFAULT_BELIEFS
    made_for: Bandit | None = None
    """The bandit that a given table's rows are for, as `spec` may not have been built."""
    arm_ids: tuple[object, ...] = ()
    """Those of its first arms. Any others are new."""
    built: ref[Bandit] | None = None
    """Other panels and the saved study may still hold it, and an undo must give that very one."""

    def with_spec(self, spec: Spec, kept: Sequence[int] | None = None) -> "Version":
        """`kept` are the arms that stay, if any were removed."""
        ids = () if isinstance(spec, BuiltSpec) else self.arm_ids
        if kept is not None:
            ids = tuple(ids[arm] for arm in kept if arm < len(ids))
        return Version(spec, self.beliefs, self.made_for, ids)

    def is_same_step(self, other: "Version") -> bool:
        return self.spec is other.spec and self.beliefs == other.beliefs

    def bandit(self) -> Bandit:
        if bandit := self.built and self.built():
            return bandit
        if isinstance(self.spec, BuiltSpec):
            return self.spec.bandit
        bandit = read_bandit(self.spec)
        bandit.arm_ids = (self.arm_ids + bandit.arm_ids)[: bandit.problem.arms]
        return bandit
