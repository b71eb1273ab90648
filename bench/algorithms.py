"""What an evaluation costs in each algorithm, on each space, at two sizes."""

import subprocess
from itertools import product

from common import BUILD, print_table

RIVALS = ("ga", "pbil", "ehbsa", "nhbsa", "dt-eda", "ice", "anneal", "random")
ALGORITHMS = ("adaptive", "hmm-eda", *RIVALS)
SIZES = (30, 300)
SPACES = (
    *product(("permutation", "subset", "sequence", "bits"), ["free"]),
    *product(("permutation", "subset", "sequence"), ["constrained"]),
)
# Long enough to pass the first generation, which is random.
SLOW_SECONDS = {"hmm-eda": 0.5, "dt-eda": 0.5, "ice": 0.5}


def microseconds(algorithm: str, kind: str, size: int, rules: str) -> str:
    """Empty if the algorithm does not serve the space."""
    seconds = SLOW_SECONDS.get(algorithm, 0.1)
    words = [str(word) for word in (algorithm, kind, size, rules, seconds)]
    return subprocess.check_output([BUILD / "bench_algorithms", *words], text=True).strip()


def main() -> None:
    rows = (
        [
            kind if rules == "free" else f"{kind}, {rules}",
            size,
            *(microseconds(algorithm, kind, size, rules) for algorithm in ALGORITHMS),
        ]
        for (kind, rules), size in product(SPACES, SIZES)
    )
    header = ["Space", "Size", *(f"`{algorithm}`" for algorithm in ALGORITHMS)]
    print_table("Microseconds an evaluation, with a trivial objective, on one thread", header, rows)


if __name__ == "__main__":
    main()
