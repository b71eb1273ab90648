"""The gomea package's black-box GOMEA, which learns a linkage tree and needs no population size."""

from typing import Any

import gomea

from quality.peers.objective import PROPOSALS_PER_EVALUATION, Objective


def search(objective: Objective, seed: int) -> None:
    class Fitness(gomea.fitness.BBOFitnessFunctionDiscrete):  # type: ignore[misc]
        # An exception cannot cross its C++ code, so a value past the goal ends the run.
        def objective_function(self, _: int, bits: Any) -> float:
            return 2 * goal if objective.finished else -objective(bits.tolist())

    goal = 1e9
    # It borrows these two, and fails if they are temporaries.
    fitness = Fitness(objective.problem.length, value_to_reach=goal)
    linkage = gomea.linkage.LinkageTree()
    gomea.DiscreteGOMEA(
        fitness=fitness,
        linkage_model=linkage,
        max_number_of_evaluations=2 * PROPOSALS_PER_EVALUATION * objective.budget,
        random_seed=seed,
    ).run()
