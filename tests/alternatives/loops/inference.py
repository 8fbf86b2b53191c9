"""Model-written correct answers to the inference exercises, with plain loops."""

import math
from collections import Counter


def standard_error(x):
    n = len(x)
    if n <= 1:
        raise ValueError("too few values")
    return math.sqrt(sum((value - sum(x) / n) ** 2 for value in x) / (n * (n - 1)))


def clt_probability(values, p, n, limit):
    mean = sum(value * chance for value, chance in zip(values, p))
    variance = sum(value**2 * chance for value, chance in zip(values, p)) - mean**2
    return math.erfc((n * mean - n * limit) / math.sqrt(2 * n * variance)) / 2


def bootstrap_interval(x, level, rounds, rng):
    n, values, medians = len(x), x.tolist(), []
    for _ in range(rounds):
        drawn = sorted(values[int(u * n)] for u in rng.random(n).tolist())
        medians.append((drawn[(n - 1) // 2] + drawn[n // 2]) / 2)
    medians.sort()
    skipped = int(rounds * (1 - level) / 2)
    return [medians[skipped], medians[-1 - skipped]]


def permutation_test(a, b, rounds, rng):
    values = a.tolist() + b.tolist()

    def gap():
        return abs(sum(values[: len(a)]) / len(a) - sum(values[len(a) :]) / len(b))

    observed, count = gap(), 1
    for _ in range(rounds):
        rng.shuffle(values)
        if observed - gap() < 1e-9:
            count += 1
    return count / (rounds + 1)


def roc_curve(truth, scores):
    rates = [0], [0]
    for threshold in sorted(set(scores), reverse=True):
        for label in (0, 1):
            flags = [score >= threshold for score, t in zip(scores, truth) if t == label]
            rates[label].append(sum(flags) / len(flags))
    return rates


def auc(truth, scores):
    x, y = roc_curve(truth, scores)
    return sum((x[i] - x[i - 1]) * (y[i] + y[i - 1]) / 2 for i in range(1, len(x)))


def calibration_error(truth, p, bins):
    total = 0
    for i in range(bins):
        top = (i + 1) / bins if i + 1 < bins else math.inf
        inside = [n for n in range(len(p)) if i / bins <= p[n] < top]
        if inside:
            total += len(inside) / len(p) * abs(p[inside].mean() - truth[inside].mean())
    return total


def mutual_information(C):
    n, total = C.sum(), 0
    for row in C:
        for j, count in enumerate(row):
            if count:
                total += count / n * math.log(count * n / (sum(row) * sum(C[:, j])))
    return total


def _surprise(labels):
    return -sum(count * math.log(count / len(labels)) for count in Counter(labels).values())


def best_split(X, y):
    best = None
    for column in range(X.shape[1]):
        values, labels = zip(*sorted(zip(X[:, column].tolist(), y.tolist())))
        for i in range(1, len(y)):
            gain = (_surprise(labels) - _surprise(labels[:i]) - _surprise(labels[i:])) / len(y)
            if values[i - 1] < values[i] and (best is None or gain >= best[2]):
                best = [column, (values[i - 1] + values[i]) / 2, gain]
    if best is None:
        raise ValueError("nothing to split")
    return best
