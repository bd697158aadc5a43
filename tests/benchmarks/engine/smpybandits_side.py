"""Times SMPyBandits for rivals.py, inside SMPyBandits' own environment.

The job comes as JSON in the first argument, and the answer is the last line printed. Only its
loop for one run, `delayed_play`, is timed: not its imports, its set-up or its averaging.
"""

import json
import sys
import time

import numpy as np
from SMPyBandits.Arms import Bernoulli, DiscreteArm
from SMPyBandits.Environment import MAB
from SMPyBandits.Environment.Evaluator import delayed_play
from SMPyBandits.Policies import UCB, EpsilonGreedy, Thompson, klUCB

POLICIES = {"ucb1": UCB, "epsilon-greedy": EpsilonGreedy, "thompson": Thompson, "kl-ucb": klUCB}


def arm_paying(chances):
    chances = dict(chances)
    return Bernoulli(chances[1]) if set(chances) == {0, 1} else DiscreteArm(chances)


def drawn_ahead(bandit, run, rounds):
    """As its option `cache_rewards` does, which is faster than its default of one at a time."""
    rewards = np.array([arm.draw_nparray((rounds,)) for arm in bandit.arms])
    return np.broadcast_to(rewards[:, None], (bandit.nbArms, run + 1, rounds))


def seconds_for_a_run(bandit, policy, run, rounds, cached):
    start = time.process_time()
    rewards = drawn_ahead(bandit, run, rounds) if cached else None
    delayed_play(bandit, policy, rounds, seed=run, allrewards=rewards, repeatId=run)
    return time.process_time() - start


def main(job):
    bandit = MAB([arm_paying(chances) for chances in job["arms"]])
    policy = POLICIES[job["kind"]](bandit.nbArms)
    runs = range(1, job["runs"] + 1)  # its run 0 prints a progress bar
    fastest = [
        min(seconds_for_a_run(bandit, policy, run, job["rounds"], cached) for run in runs)
        for cached in (False, True)
    ]
    print(json.dumps(fastest))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
