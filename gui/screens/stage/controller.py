"""The actions on the Stage that may answer with a hint, in place of a change or beside it."""

from collections.abc import Callable

from banditorium.engine.playback.playhead import PULL
from banditorium.engine.playback.race import Racer

from ...models.events import go_to_event
from ...models.stage import Stage


class StageController:
    def __init__(self, stage: Stage, hint: Callable[[str], object]) -> None:
        self.stage, self._hint = stage, hint

    def view(self, racer: Racer) -> None:
        if self.stage.in_secret_game and racer is not self.stage.person:
            self._hint(
                "The policies are hidden while you play. Finish the game, restart it, "
                "or choose “Show the policies now”."
            )
        else:
            self.stage.view(racer)

    def pull(self, arm: int) -> None:
        if self.stage.asking:
            self._guess(arm)
        elif self.stage.racer is self.stage.person or not self.stage.playhead.round:
            self.stage.pull(arm)
        else:  # a stray click or key must not lose the lecturer's place
            self._hint("To pull the levers yourself, choose “You” above the machines.")

    def predict(self) -> None:
        stage = self.stage
        if stage.racer is stage.person:
            self._hint("Choose a policy to predict.")
        else:
            stage.ask(stage.playhead.round + (stage.playhead.steps_left <= PULL))

    def go_to_event(self, direction: int) -> None:
        self._hint(go_to_event(self.stage, direction))

    def toggle_pane(self, name: str, key: str) -> None:
        self.stage.hide_panes(self.stage.hidden_panes ^ {name})
        if name in self.stage.hidden_panes:
            self._hint(f"{key} brings back the {name}.")

    def toggle_enlarged(self, name: str) -> None:
        self.stage.enlarge("" if self.stage.enlarged == name else name)

    def _guess(self, arm: int) -> None:
        stage, frame = self.stage, self.stage.frame()
        if frame.report and frame.asking and arm < len(frame.names):
            step = frame.report.steps[-2]
            verdict = "Right" if arm == frame.report.arm else f"Not {frame.names[arm]}"
            choice, reason = step.title.removeprefix("Pull "), " ".join(step.text.split())
            self._hint(f"{verdict}: {stage.racer.name} pulls {choice}. {reason}")
            stage.next_round()
