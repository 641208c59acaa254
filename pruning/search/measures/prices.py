"""A measure that anyone can make, by setting four prices."""

from pruning.parameters import Number, Switch
from pruning.search.measures.greedy_paper import by_prices
from pruning.search.measures.measure import Prices


def _price(name: str, label: str, case: str, default: float) -> Number:
    return Number(
        name, label, f"What a model earns for an example that {case}.", default, -10, 10, 0.5
    )


PRICES = by_prices(
    "pri",
    "your own prices",
    "Pays a model for each example, at a price that you set for each of four cases.",
    r"p_1\,n_{\text{only } h} + p_2\,n_{\text{both right}} + p_3\,n_{\text{only } S}"
    r" + p_4\,n_{\text{both wrong}}",
    "The form that complementariness, concurrency and focused diversity share",
    Prices,
    (
        _price("only_model", "Only the model right", "it gets right and the ensemble wrong", 2.0),
        _price("both_right", "Both right", "it and the ensemble both get right", 1.0),
        _price("only_ensemble", "Only the ensemble right", "the ensemble alone gets right", 0.0),
        _price("both_wrong", "Both wrong", "it and the ensemble both get wrong", -2.0),
        Switch(
            "focus",
            "Focus on close votes",
            "Scale each price by the share of members on the losing side, so near ties count most.",
            False,
        ),
    ),
)
