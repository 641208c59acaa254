"""The measures by which a search picks its next model."""

from pruning.registry import Registry
from pruning.search.measures.measure import Cases as Cases
from pruning.search.measures.measure import Measure as Measure
from pruning.search.measures.measure import Points as Points
from pruning.search.measures.measure import Prices as Prices
from pruning.search.measures.measure import Rule as Rule
from pruning.search.measures.study import MARGIN_TARGET as MARGIN_TARGET
from pruning.search.measures.study import STUDY_MEASURES as STUDY_MEASURES

MEASURES = Registry("measure", Measure, __name__, ["study", "performance", "diversity", "prices"])
