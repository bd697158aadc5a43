"""Finding an unusual run on the workers, and opening it."""

from dataclasses import replace

import numpy as np

from engine.errors import InputError, WorkerLostError
from engine.figures import counted
from engine.replay import quests

from ..kit.chore import Steps
from ..session import Session


def find_run(session: Session, quest: quests.Quest) -> Steps:
    scenario, workers = session.stage.scenario, session.pool.workers()
    cohorts = quests.cohorts(scenario)
    futures = [workers.submit(quests.search, scenario, quest, runs) for runs in cohorts]
    try:
        while (done := sum(future.done() for future in futures)) < len(futures):
            yield done / len(futures)
        happened, extent, rounds = map(
            np.concatenate, zip(*(f.result() for f in futures), strict=True)
        )
    except WorkerLostError:
        session.pool.dismiss()
        raise
    finally:
        for future in futures:
            future.cancel()
    if session.stage.scenario is not scenario:
        raise InputError("The scenario changed during the search.")
    searched = (
        f"{counted(len(happened), 'run')} of {counted(quests.rounds_searched(scenario), 'round')}"
    )
    if not happened.any():
        return f"In none of {searched}: {quest.words}."
    run = int(np.where(happened, extent, -np.inf).argmax())
    pose = replace(
        session.current_pose(),
        screen="stage",
        run=run + 1,
        policy=quest.players[0],
        round=int(rounds[run]),
        step=0,
        predict=False,
    )
    session.take_pose(pose)
    share = f"{happened.sum():,} of {searched} ({happened.mean():.1%})"
    return f"{quest.words} in {share}. Run {run + 1:,} is the most extreme."
