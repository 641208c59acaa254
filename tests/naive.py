"""Slow, obvious twins of the kernels. Each reads like its definition in docs/methods.md."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
from sklearn import metrics


def vote(predictions):
    """The commonest label of each example; a tie goes to the label that sorts first."""
    return np.array(
        [
            min(Counter(column).items(), key=lambda item: (-item[1], item[0]))[0]
            for column in predictions.T
        ]
    )


def hits(predictions, y):
    return int((vote(predictions) == y).sum())


def priced(only_model, both_right, only_ensemble, both_wrong, focus, nt, nf):
    prices = [Fraction(str(p)) for p in (only_model, both_right, only_ensemble, both_wrong)]
    shares = [Fraction(count, nt + nf) if focus else 1 for count in (nt, nf, nf, nt)]
    return [price * share for price, share in zip(prices, shares, strict=True)]


def case_score(measure, candidate, members, y):
    total = Fraction(0)
    for example, ensemble_right in enumerate(vote(members) == y):
        nt = int((members[:, example] == y[example]).sum())
        nf = len(members) - nt
        only_model, both_right, only_ensemble, both_wrong = {
            "com": (1, 0, 0, 0),
            "con": (2, 1, 0, -2),
            "fsd": [Fraction(count, len(members)) for count in (nt, nf, -nf, -nt)],
        }.get(measure) or priced(*measure, nt, nf)
        if candidate[example] == y[example]:
            total += both_right if ensemble_right else only_model
        else:
            total += only_ensemble if ensemble_right else both_wrong
    return total


def squared_margin_distance(members, y, o):
    signatures = np.where(members == y, 1, -1)
    return sum(
        (Fraction(int(total), len(members)) - Fraction(str(o))) ** 2 for total in signatures.sum(0)
    )


def score(predictions, y, members, model, measure, o=0.25):
    """The measure's value for adding `model` to `members`, or removing it if it is one of them."""
    after = predictions[sorted(set(members) ^ {model})]
    if measure == "acc":
        return Fraction(hits(after, y), len(y))
    if measure == "mar":
        return squared_margin_distance(after, y, o)
    return case_score(measure, predictions[model], predictions[members], y)


def greedy(predictions, y, direction, measure, o=0.25):
    """The ranking, and the number of examples that each of its prefixes gets right."""
    models = list(range(len(predictions)))
    right = (predictions == y).sum(1).tolist()

    def value(members, model):
        return score(predictions, y, members, model, measure, o)

    if direction == "forward":
        sign = -1 if measure == "mar" else 1
        ranking = [max(models, key=lambda m: (right[m], -m))]
        while left := [m for m in models if m not in ranking]:
            ranking.append(max(left, key=lambda m: (sign * value(ranking, m), right[m], -m)))
    else:
        sign = -1 if measure == "acc" else 1
        ranking = []
        while len(models) > 1:
            worst = min(models, key=lambda m: (sign * value(models, m), right[m], m))
            models.remove(worst)
            ranking.insert(0, worst)
        ranking = models + ranking
    return ranking, [hits(predictions[ranking[:k]], y) for k in range(1, len(ranking) + 1)]


def eprl(
    predictions,
    y,
    periods=1,
    seed=0,
    alpha=None,
    trace_decay=0.9,
    epsilon=0.6,
    epsilon_decay=1e-4,
    patience=0,
):
    """The best subset, each episode's reward, and the models' weights."""
    n = len(predictions)
    alpha = min(0.001, 0.2 / n) if alpha is None else alpha
    random, theta = np.random.default_rng(seed), np.zeros(n + 1)
    subsets, rewards = [], []

    def features(members, visited):
        phi = np.zeros(n + 1)
        phi[members], phi[n] = 1, visited / n
        return phi

    def q(members, visited):
        return theta @ features(members, visited)

    for _ in range(periods):
        chance, calm = epsilon, 0
        while True:
            members, trace, before = [], np.zeros(n + 1), theta.copy()
            for t in range(n):
                draw = random.random()
                if draw < chance:
                    include, trace = draw / chance < min(0.5, 20 / n), 0 * trace
                else:
                    include, trace = (
                        q([*members, t], t + 1) > q(members, t + 1),
                        trace_decay * trace,
                    )
                members = [*members, t] if include else members
                trace = trace + features(members, t + 1)
                if t + 1 < n:
                    target = max(q([*members, t + 1], t + 2), q(members, t + 2))
                else:
                    target = hits(predictions[members], y) / len(y) if members else 0.0
                theta = theta + alpha * (target - q(members, t + 1)) * trace
            subsets.append(members)
            rewards.append(target)
            calm = calm + 1 if np.abs(theta - before).max() < 1e-4 else 0
            if chance < 0.05 or 0 < patience <= calm:
                break
            chance *= 1 - epsilon_decay
    tried = [episode for episode, members in enumerate(subsets) if members]
    best = max(tried, key=lambda episode: (rewards[episode], -len(subsets[episode]), -episode))
    return subsets[best], rewards, theta[:n]


# The other measures and votes. `members` lists model indices, with a repeat for each extra weight.


def strengths(probabilities, y, members, voting):
    right = (probabilities[members].argmax(2) == y).sum(1)
    return np.maximum(right, 1) if voting == "weighted" else np.ones(len(members))


def mean_probabilities(probabilities, y, members, voting):
    return np.average(probabilities[members], 0, strengths(probabilities, y, members, voting))


def decide(probabilities, y, members, voting):
    if voting == "soft":
        return mean_probabilities(probabilities, y, members, voting).round(7).argmax(1)
    one_hot = np.eye(probabilities.shape[2])[probabilities[members].argmax(2)]
    return np.tensordot(strengths(probabilities, y, members, voting), one_hot, 1).argmax(1)


def positives_in_top(scores, is_positive, count):
    """How many to expect, if tied examples are put in random order."""
    places = [((scores > score).sum(), (scores == score).sum()) for score in scores[is_positive]]
    return sum(np.clip((count - above) / tied, 0, 1) for above, tied in places)


def diversity(measure, right):
    """As Kuncheva and Whitaker define it, from a (members, examples) table of who is right."""
    pairs, share, accuracy = list(combinations(right, 2)), right.mean(0), right.mean()
    disagreement = np.mean([(a != b).mean() for a, b in pairs] or 0)
    double_fault = np.mean([(~a & ~b).mean() for a, b in pairs] or 1 - accuracy)
    by_chance = accuracy**2 + (1 - accuracy) ** 2
    return {
        "dis": disagreement,
        "dft": double_fault,
        "kwv": np.mean((1 - share**2 - (1 - share) ** 2) / 2),
        "ira": (1 - disagreement - by_chance) / (1 - by_chance) if by_chance < 1 else 1,
        "gdv": 1 - double_fault / (1 - accuracy) if accuracy < 1 else 0,
        "dif": share.var(),
    }[measure]


def ensemble_score(measure, probabilities, y, members, voting, costs=None):
    """By scikit-learn's own metric, wherever it has one."""
    classes = probabilities.shape[2]
    said = decide(probabilities, y, members, voting)
    mean = mean_probabilities(probabilities, y, members, voting).round(12)
    rare = min([1, 0], key=lambda label: (y == label).sum())
    wanted, chance = y == rare, mean[:, min(rare, classes - 1)]
    costs = 1 - np.eye(classes) if costs is None else np.array(costs)
    formulas = {
        "acc": lambda: metrics.accuracy_score(y, said),
        "mar": lambda: (
            float(squared_margin_distance(probabilities[members].argmax(2), y, 0.25)) ** 0.5
        ),
        "rms": lambda: metrics.root_mean_squared_error(np.eye(classes)[y].ravel(), mean.ravel()),
        "mxe": lambda: metrics.log_loss(y, mean, labels=range(classes)),
        "roc": lambda: np.mean([metrics.roc_auc_score(y == c, mean[:, c]) for c in set(y)]),
        "apr": lambda: metrics.average_precision_score(wanted, chance),
        "bep": lambda: positives_in_top(chance, wanted, wanted.sum()) / wanted.sum(),
        "lft": lambda: positives_in_top(chance, wanted, len(y) / 4) / (len(y) / 4) / wanted.mean(),
        "fsc": lambda: metrics.f1_score(
            y, said, labels=[rare] if classes == 2 else None, average="macro"
        ),
        "ber": lambda: 1 - metrics.recall_score(y, said, labels=np.unique(y), average="macro"),
        "ben": lambda: np.mean(costs.max(1)[y] - costs[y, said]),
    }
    if measure in formulas:
        return formulas[measure]()
    return diversity(measure, probabilities[members].argmax(2) == y)


def accuracy_where_unsure(predictions, y, members, model, classes):
    share = [Fraction(int(count), len(members)) for count in (predictions[members] == y).sum(0)]
    mean = sum(share) / len(y)
    contested = Fraction(sum(Fraction(1, 10) <= part <= Fraction(9, 10) for part in share), len(y))
    low = mean * contested + (1 - contested) / classes
    high = Fraction(9, 10) * contested + mean * (1 - contested)
    unsure = [example for example, part in enumerate(share) if low <= part <= high]
    return np.mean(predictions[model, unsure] == y[unsure]) if unsure else 0


def backfit(merit, models, steps):
    """The members after each step. `merit(members)` must never tie."""
    members, path = [], []
    for _ in range(steps):
        members.append(max(set(range(models)) - set(members), key=lambda m: merit([*members, m])))
        before = None
        while before != members:
            before = list(members)
            for seat in range(len(members)):
                swaps = [
                    [*members[:seat], m, *members[seat + 1 :]]
                    for m in range(models)
                    if m not in members
                ]
                members = max([members, *swaps], key=merit)
        path.append(sorted(members))
    return path


def with_replacement(merit, pool, steps, start):
    picks = sorted(pool, key=lambda m: -merit([m]))[:start]
    while len(picks) < steps:
        picks.append(max(pool, key=lambda m: merit([*picks, m])))
    return picks


def blend(probabilities, score, steps):
    """Caruana's weights. `score(mean probabilities)` is to be raised."""
    picks, best, best_score = [], None, -np.inf
    alone = [score(own) for own in probabilities]
    for _ in range(steps):
        scores = [score(probabilities[[*picks, model]].mean(axis=0)) for model in range(len(alone))]
        tied = [model for model, value in enumerate(scores) if value > max(scores) - 1e-12]
        picks.append(max(tied, key=lambda model: (model in picks, round(alone[model], 12), -model)))
        if max(scores) > best_score + 1e-9:
            best, best_score = list(picks), max(scores)
    return np.bincount(best, minlength=len(alone)) / len(best)


def repeated(predictions, y, counts):
    """What whole-number weights mean."""
    return np.repeat(predictions, counts, axis=1), np.repeat(y, counts)
