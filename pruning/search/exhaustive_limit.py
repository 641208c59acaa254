"""How large a library exhaustive search takes. Apart from its kernel, so that asking is instant."""

from pruning.errors import InputError

MOST_EXHAUSTIBLE = 20


def check_exhaustible(models: int) -> None:
    if models > MOST_EXHAUSTIBLE:
        raise InputError(
            f"Exhaustive search tries every subset, so it takes at most {MOST_EXHAUSTIBLE} "
            f"models, not {models}. Use a smaller library, or a greedy method."
        )
