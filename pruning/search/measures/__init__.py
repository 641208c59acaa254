"""The measures by which a search picks its next model."""

from pruning.registry import Registry
from pruning.search.measures.greedy_paper import MARGIN_TARGET as MARGIN_TARGET
from pruning.search.measures.greedy_paper import STUDY_MEASURES as STUDY_MEASURES
from pruning.search.measures.measure import Cases as Cases
from pruning.search.measures.measure import Measure as Measure
from pruning.search.measures.measure import Points as Points
from pruning.search.measures.measure import Prices as Prices
from pruning.search.measures.measure import Rule as Rule

_FILES = ["greedy_paper", "performance", "diversity", "prices"]
MEASURES = Registry("measure", Measure, __name__, _FILES)
