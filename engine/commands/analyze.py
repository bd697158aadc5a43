"""`analyze`: the truth about a scenario's bandit."""

from ..analysis import analyze
from ..figures import Figures, plain
from ..scenario import Scenario
from .output import print_json, print_table


def print_analysis(scenario: Scenario, run: int, as_json: bool) -> None:
    truth = analyze(scenario.bandit, scenario.chance(run))
    if as_json:
        print_json(
            {
                "means": truth.means.tolist(),
                "best": [arm + 1 for arm in truth.best],
                "gaps": truth.gaps.tolist(),
                "pseudo_gaps": truth.pseudo_gaps.tolist(),
                "competitive": [arm + 1 for arm in truth.competitive],
                "pseudo_rewards": truth.pseudo_rewards.tolist(),
            }
        )
        return
    rules = scenario.bandit.rules
    columns = (truth.means, truth.gaps, truth.pseudo_rewards, truth.pseudo_gaps)
    decimals = Figures.for_rewards(rules).decimals
    rows = [
        (name, *(plain(column[arm], decimals) for column in columns), truth.verdict(arm))
        for arm, name in enumerate(rules.names)
    ]
    print(f"{scenario.title}\n")
    print_table([("arm", "mean", "gap", "pseudo-reward", "pseudo-gap", "is"), *rows])
    print(f"\nPseudo-rewards are expected values, from pulls of {rules.names[truth.best[0]]}.")
    print(f"B = {plain(rules.spread)}, C = {len(truth.competitive)}.", end=" ")
    if len(truth.best) > 1:
        print("Several arms are best; the theorems assume a unique one.")
    else:
        print(f"C-UCB's regret {'grows like ln t' if truth.competitive else 'stays bounded'}.")
