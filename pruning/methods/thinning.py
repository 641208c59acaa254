"""Thinning by accuracy in diversity, whose measure is defined for removing models only."""

from pruning.methods.greedy import Greedy
from pruning.methods.method import Method
from pruning.search.measures import Measure
from pruning.search.measures.diversity import accuracy_where_unsure
from pruning.search.measures.greedy_paper import THINNING_PAPER

ACCURACY_IN_DIVERSITY = Measure(
    "aid",
    "accuracy in diversity",
    "Removes the member that is least accurate on the examples that the ensemble is unsure of.",
    r"\Pr\big(h(x_i) = y_i \mid \text{low} \le NT_i / |S| \le \text{high}\big)",
    THINNING_PAPER,
    accuracy_where_unsure,
    scores_model=True,
)
_search = Greedy(ACCURACY_IN_DIVERSITY, "backward")
AID = Method(
    "AID",
    "Thinning by accuracy in diversity",
    _search.summary,
    _search.source,
    "S",
    _search.select,
    _search.parameters,
    _search.direction,
    _search.measure,
)
