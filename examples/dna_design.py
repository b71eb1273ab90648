"""Improves a few starting DNA sequences against a made-up model of an enhancer.

Put your own predictor in place of `activity`. It gets a whole batch, as a neural network would.
"""

import hmmeda

STARTS = [
    "ATGCTTGACTTAGGCATTCAGGTAACTGCATT",
    "TTAGGGATAACTTGCAAGTCCATTGAGTCTAGGA",
    "CATTGACCTAGTTAGGAAGTATGCCTTAAG",
]
BINDING_SITES = ["TGACTCA", "AGATAAG", "CAGGAAGT"]
ECORI_SITE = "GAATTC"


def best_match(dna: str, site: str) -> float:
    windows = (dna[start : start + len(site)] for start in range(len(dna) - len(site) + 1))
    return max(sum(map(str.__eq__, window, site)) for window in windows) / len(site)


def activity(batch: list[list[str]]) -> list[float]:
    """Rewards each binding site, and a share of G and C near one half. The most is 3."""
    return [
        sum(best_match(dna, site) ** 3 for site in BINDING_SITES)
        - abs((dna.count("G") + dna.count("C")) / len(dna) - 0.5)
        for dna in map("".join, batch)
    ]


def can_be_made(design: list[str]) -> bool:
    """Synthesis fails on long runs of one base, and cloning cuts at EcoRI's site."""
    dna = "".join(design)
    return ECORI_SITE not in dna and not any(base * 4 in dna for base in "ACGT")


if __name__ == "__main__":
    space = hmmeda.Sequence("ACGT", length=(24, 40), forbidden=[("C", "G")])
    result = hmmeda.maximize(
        activity,
        space,
        vectorized=True,
        start=STARTS,
        feasible=can_be_made,
        evaluations=3000,
        seed=1,
    )
    print(f"best start  {max(activity([list(dna) for dna in STARTS])):.3f}")
    print(f"design      {result.value:.3f}  {''.join(result.solution)}")
