"""Annotator-κ on real crowd answers, and exclusion among simulated annotators.

python -m benchmarks.agreement DATA_DIR [--seeds N] [--first-seed N]
"""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from statistics import fmean

from annotation.crowd import exclusion
from annotation.crowd.kappa import Agreement
from annotation.crowd.simulation import SCENARIOS, Scenario
from annotation.formats.answers import read_answers
from annotation.services.agreement import Report, measure
from mining.formats.tables import read_table

TARGETS = {
    "rte": "10 of 164 | 0.0965 | 4 | 0.897 | 0.924 | 0.929",
    "d_sentiment": "46 of 85 | 0.2208 | 12 | 0.934 | 0.948 | 0.960",
    "sp_amt": "34 of 143 | 0.7427 | 0 | 0.943 | 0.943 | 0.944",
}
MINIMUMS = (0.05, 0.1, 0.3)


def accuracy(report: Report, truth: dict[str, str]) -> float:
    """A tie counts as half, and so does an item with no votes left."""
    leaders = ((report.labels[item][0], answer) for item, answer in truth.items())
    return fmean((answer in some) / len(some) if some else 0.5 for some, answer in leaders)


def real_crowds(folder: Path) -> None:
    print("| Set | κ defined for | Mean κ | Below 0.05 | Majority | Filtered | Dawid-Skene |")
    print("|---" * 7 + "|")
    for name, target in TARGETS.items():
        answers = read_answers(folder / f"{name}_judgments.csv")
        _, rows = read_table(folder / f"{name}_truth.csv", ("item", "answer"))
        truth = {row["item"]: row["answer"] for row in rows}
        runs = ("majority", -1), ("majority", 0.05), ("dawid-skene", 0.05)
        reports = [measure(answers, *run) for run in runs]
        filtered = reports[1]
        defined = sum(kappa is not None for kappa in filtered.kappas.values())
        print(
            f"| {name} | {defined} of {len(filtered.kappas)} | {filtered.mean_kappa:.4f} "
            f"| {len(filtered.excluded)} |",
            *(f"{accuracy(report, truth):.4f} |" for report in reports),
        )
        print(f"| target | {target} |")


def outcomes(scenario: Scenario, seeds: range) -> dict[float, Counter[str]]:
    counts = {minimum: Counter[str]() for minimum in MINIMUMS}
    for seed in seeds:
        questions = {"q": Agreement.of(scenario.rows(seed))}
        for minimum, count in counts.items():
            safe = exclusion.safe(questions, {"q": minimum}, scenario.judgments)
            last = exclusion.safe(questions, {"q": minimum}, scenario.judgments, closed=True)
            paper = exclusion.one_pass(questions, {"q": minimum})
            count["halted"] += bool(safe.halted)
            for annotator in paper.estimates:
                who = "clickers" if annotator < scenario.clickers else "honest"
                count[who] += 1
                count[f"{who} excluded"] += annotator in safe.excluded
                count[f"{who} flagged"] += annotator in safe.flagged
                count[f"{who} closed"] += annotator in last.excluded | safe.excluded
                count[f"{who} one pass"] += annotator in paper.excluded
    return counts


def simulated_crowds(seeds: range) -> None:
    print(f"\nSimulated annotators who have a κ, over seeds {seeds[0]} to {seeds[-1]}.")
    print("Targets: every clicker excluded or flagged; at most 5% of the honest excluded.\n")
    print(
        "| Scenario | Minimum | Clickers caught | of them excluded | by close | Honest excluded "
        "| by close | in one pass | Honest flagged | Runs that ask the analyst | Target |"
    )
    print("|---" * 11 + "|")
    for name, scenario in SCENARIOS.items():
        for minimum, n in outcomes(scenario, seeds).items():
            caught = n["clickers excluded"] + n["clickers flagged"]
            fates = "excluded", "closed", "one pass", "flagged"
            honest = [n[f"honest {fate}"] / n["honest"] for fate in fates]
            met = caught == n["clickers"] and honest[1] <= 0.05
            print(
                f"| {name} | {minimum} | {caught} of {n['clickers']} | {n['clickers excluded']} |",
                f"{n['clickers closed']} |",
                *(f"{share:.1%} |" for share in honest),
                f"{n['halted']} | {'met' if met else 'MISSED'} |",
            )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR", help="holds crowd/")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=2000, help="those below were seen before")
    options = parser.parse_args()
    real_crowds(options.data / "crowd" if (options.data / "crowd").is_dir() else options.data)
    simulated_crowds(range(options.first_seed, options.first_seed + options.seeds))


if __name__ == "__main__":
    main()
