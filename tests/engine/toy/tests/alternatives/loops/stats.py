def mean(x):
    if not len(x):
        raise ValueError
    return sum(x) / len(x)


def deviations(x):
    return [value - mean(x) for value in x]
