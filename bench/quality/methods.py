"""The methods that the tables compare."""

from quality.instances import Instance
from quality.runs import Method

ADAPTIVE = Method("`adaptive`", "adaptive")
HMM_EDA = Method("`hmm-eda`", "hmm-eda")
GA = Method("`ga`", "ga")
GA_INVERSION = Method("`ga`, order and inversion", "ga", ("crossover=order", "mutator=inversion"))
PBIL = Method("`pbil`", "pbil")
EHBSA = Method("`ehbsa`", "ehbsa")
NHBSA = Method("`nhbsa`", "nhbsa")
DT_EDA = Method("`dt-eda`", "dt-eda")
ICE = Method("`ice`", "ice")
ANNEAL = Method("`anneal`", "anneal")
RANDOM = Method("`random`", "random")

GREEDY = Method("greedy", "greedy")
TPE = Method("Optuna TPE", "optuna")
PYMOO = Method("pymoo GA", "pymoo", ("population=20",))
GOMEA = Method("gomea", "gomea")
NEVERGRAD = tuple(
    Method(f"Nevergrad {name}", "nevergrad", (f"optimizer={name}OnePlusOne",))
    for name in ("Discrete", "PortfolioDiscrete", "DiscreteLengler")
)


def tuned_annealing(instance: Instance) -> Method:
    """Plain annealing as an expert would write it: the right move, and no cache."""
    return Method("tuned `anneal`", "anneal", (f"move={instance.best_move}", "count-repeats=true"))


def cached_annealing(instance: Instance) -> Method:
    return Method("tuned `anneal`, repeats free", "anneal", (f"move={instance.best_move}",))
