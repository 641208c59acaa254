"""Networks with one hidden layer, trained in Numba and handed out as `MLPClassifier`."""

import math
from itertools import pairwise

import numpy as np
from sklearn.neural_network import MLPClassifier

from pruning.jit import kernel, subroutine
from pruning.library.members import Member
from pruning.library.trainer import Problem, Trainer

RATE = 0.3
BATCH = 32
_EPOCHS = 100
_FEWEST_UPDATES = 1000
_PRODUCTS_A_CALL = 10**9


def epochs_for(rows: int) -> int:
    return max(_EPOCHS, math.ceil(_FEWEST_UPDATES / math.ceil(rows / BATCH)))


class Networks(Trainer):
    def seconds(self, member: Member, problem: Problem) -> float:
        (rows, features), hidden = problem.rows.shape, member.parameters["hidden"]
        per_row = 90 + 0.4 * features + hidden * (3 + 0.08 * features) + 4 * len(problem.classes)
        return 0.003 + 1e-9 * epochs_for(rows) * rows * per_row

    def nanoseconds_a_row(self, member: Member, problem: Problem) -> float:
        return 100 + member.parameters["hidden"] * (10 + 0.05 * problem.rows.shape[1])

    def fit(self, member: Member, problem: Problem) -> MLPClassifier:
        hidden, momentum = member.parameters["hidden"], member.parameters["momentum"]
        (rows, features), random = problem.rows.shape, problem.random(member)
        targets = problem.labels[:, np.newaxis] == problem.classes
        # scikit-learn gives two classes a single output.
        targets = (targets[:, 1:] if len(problem.classes) == 2 else targets).astype(np.float32)

        layers = [
            _initial(random, *shape) for shape in pairwise((features, hidden, targets.shape[1]))
        ]
        weights, velocities = tuple(layers), tuple(map(np.zeros_like, layers))
        epochs = epochs_for(rows)
        stride = max(1, _PRODUCTS_A_CALL // (rows * (features + 32) * (hidden + 4)))
        for start in range(0, epochs, stride):
            problem.progress.check()
            order = random.permuted(
                np.tile(np.arange(rows), (min(stride, epochs - start), 1)), axis=1
            )
            descend(problem.rows32, targets, order, weights, velocities, momentum)

        network = MLPClassifier((hidden,), "logistic", solver="sgd", alpha=0.0, random_state=0)
        # One step on one row is the public way to make an estimator whose weights can be set.
        network.partial_fit(problem.rows[:1], problem.labels[:1], classes=problem.classes)
        network.coefs_ = [layer[:-1].astype(float) for layer in weights]
        network.intercepts_ = [layer[-1].astype(float) for layer in weights]
        return network.set_params(
            learning_rate_init=RATE,
            batch_size=BATCH,
            max_iter=epochs,
            momentum=momentum,
            nesterovs_momentum=False,
        )


def _initial(random: np.random.Generator, inputs: int, outputs: int) -> np.ndarray:
    """Glorot's starting weights, with the biases as a last row."""
    bound = math.sqrt(2 / (inputs + outputs))
    return random.uniform(-bound, bound, (inputs + 1, outputs)).astype(np.float32)


@kernel
def descend(
    rows: np.ndarray,
    targets: np.ndarray,
    order: np.ndarray,
    weights: tuple[np.ndarray, ...],
    velocities: tuple[np.ndarray, ...],
    momentum: float,
) -> None:
    """Mini-batch gradient descent on the cross-entropy, an epoch for each row of `order`."""
    first, second = weights
    features, hidden, outputs = rows.shape[1], first.shape[1], second.shape[1]
    first_slope, second_slope = np.empty_like(first), np.empty_like(second)
    # The last input is always 1, for the bias.
    all_inputs = np.ones((BATCH, features + 1), np.float32)
    all_hidden, all_errors = (
        np.empty((2, BATCH, hidden), np.float32),
        np.empty((BATCH, outputs), np.float32),
    )
    for epoch in range(len(order)):
        for start in range(0, len(rows), BATCH):
            batch = order[epoch, start : start + BATCH]
            inputs, errors = all_inputs[: len(batch)], all_errors[: len(batch)]
            active, blame = all_hidden[0][: len(batch)], all_hidden[1][: len(batch)]
            for row in range(len(batch)):
                source = rows[batch[row]]
                for feature in range(features):
                    inputs[row, feature] = source[feature]

            np.dot(inputs, first, active)
            _squash(active.ravel())
            np.dot(active, second[:hidden], errors)
            _output_errors(errors, second[hidden], targets, batch, second_slope[hidden])

            np.dot(active.T, errors, second_slope[:hidden])
            np.dot(errors, second[:hidden].T, blame)
            _through_squash(blame.ravel(), active.ravel())
            np.dot(inputs.T, blame, first_slope)

            rate, keep = np.float32(RATE / len(batch)), np.float32(momentum)
            _step(first.ravel(), velocities[0].ravel(), first_slope.ravel(), rate, keep)
            _step(second.ravel(), velocities[1].ravel(), second_slope.ravel(), rate, keep)


@subroutine
def _exp(x: np.float32) -> np.float32:
    """eˣ as (e^(x/64))⁶⁴. Unlike the C library's, it compiles to vector instructions."""
    one, t = np.float32(1), min(max(x, np.float32(-20)), np.float32(20)) * np.float32(1 / 64)
    power = one + t * (
        one + t * (np.float32(1 / 2) + t * (np.float32(1 / 6) + t * np.float32(1 / 24)))
    )
    for _ in range(6):
        power *= power
    return power


@subroutine
def _squash(values: np.ndarray) -> None:
    for index in range(len(values)):
        values[index] = np.float32(1) / (np.float32(1) + _exp(-values[index]))


@subroutine
def _through_squash(blame: np.ndarray, active: np.ndarray) -> None:
    for index in range(len(blame)):
        blame[index] *= active[index] * (np.float32(1) - active[index])


@subroutine
def _output_errors(
    sums: np.ndarray,
    bias: np.ndarray,
    targets: np.ndarray,
    batch: np.ndarray,
    bias_slope: np.ndarray,
) -> None:
    """Turn the output layer's `sums` into probability minus target, and total them."""
    rows, outputs = sums.shape
    for row in range(rows):
        top = np.float32(-np.inf)
        for output in range(outputs):
            sums[row, output] += bias[output]
            top = max(top, sums[row, output])
        for output in range(outputs if outputs > 1 else 0):
            sums[row, output] -= top
    flat = sums.ravel()
    for index in range(len(flat)):
        flat[index] = _exp(flat[index])
    bias_slope[:] = 0
    for row in range(rows):
        total = np.float32(outputs == 1)  # A single output competes with a fixed e⁰.
        for output in range(outputs):
            total += sums[row, output]
        for output in range(outputs):
            sums[row, output] = sums[row, output] / total - targets[batch[row], output]
            bias_slope[output] += sums[row, output]


@subroutine
def _step(
    weights: np.ndarray, velocity: np.ndarray, slope: np.ndarray, rate: np.float32, keep: np.float32
) -> None:
    for index in range(len(weights)):
        speed = keep * velocity[index] - rate * slope[index]
        # Left to fade, a velocity becomes subnormal, which processors handle very slowly.
        velocity[index] = speed if abs(speed) > np.float32(1e-20) else np.float32(0)
        weights[index] += speed
