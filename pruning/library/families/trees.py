"""Decision trees, as near to C4.5 as scikit-learn's come: bagged, pruned, or cut short.

scikit-learn has no rule learner, so a small tree, whose leaves are rules, stands in for one.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from pruning.library.members import Member
from pruning.library.trainer import Outcome, Problem, Trainer


def tree_seconds(problem: Problem) -> float:
    return 0.001 + 3e-8 * problem.rows.size * np.log2(len(problem.rows) + 1)


class Trees(Trainer):
    def seconds(self, member: Member, problem: Problem) -> float:
        return tree_seconds(problem)

    def nanoseconds_a_row(self, member: Member, problem: Problem) -> float:
        return 50 + 5 * member.facts["depth"]

    def fit(self, member: Member, problem: Problem) -> DecisionTreeClassifier:
        parameters, rows, draws = member.parameters, len(problem.rows), None
        # Smoothing changes a tree's probabilities, never its shape, so it has no say in the seed.
        random = problem.random(member.without("Laplace"))
        if "bootstrap" in parameters:
            draws = np.bincount(random.integers(rows, size=rows), minlength=rows).astype(float)
        tree = DecisionTreeClassifier(
            criterion="entropy",
            min_samples_leaf=parameters.get("rows_a_rule", 2),
            max_leaf_nodes=parameters.get("most_rules"),
            ccp_alpha=parameters.get("ccp_alpha", 0.0),
            random_state=int(random.integers(2**31)),
        ).fit(problem.rows32, problem.labels, sample_weight=draws, check_input=False)
        if parameters.get("Laplace"):
            shares, sizes = tree.tree_.value, tree.tree_.weighted_n_node_samples.reshape(-1, 1, 1)
            shares[:] = (np.round(shares * sizes) + 1) / (sizes + tree.n_classes_)
        return tree

    def predict(self, members: Sequence[Member], problem: Problem) -> Iterator[Outcome]:
        for member in members:
            tree = self.fit(member, problem)
            facts = {"depth": int(tree.get_depth()), "leaves": int(tree.get_n_leaves())}
            yield Outcome.of(tree.predict_proba(problem.queries32, check_input=False), **facts)
