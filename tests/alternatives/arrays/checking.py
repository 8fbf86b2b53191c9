"""Model-written correct answers to the checking exercises, with whole arrays and laws."""

import numpy as np


def _same(got, want, atol=1e-7):
    return np.shape(got) == np.shape(want) and np.isclose(got, want, 1e-7, atol).all()


def check_huber(f):
    r = np.arange(-20, 21)
    inner = np.minimum(abs(r), 7)
    return _same(f(r.copy(), 7), inner**2 / 2 + 7 * (abs(r) - inner))


def check_overlap(f):
    a = np.array([-4.0, -3.0, -1.0, -1.0])
    shifts = {(1, 1, 1, 1): 0.2, (0, 3, 0, 3): 0, (4, 4, 4, 4): 0, (1, 0.5, -1, -0.5): 1 / 6}
    return _same([f(a.copy(), a + shift) for shift in shifts], list(shifts.values()))


def check_smooth(f):
    x = np.array([3, 0, 11, -4, 1, 2])
    windows = np.lib.stride_tricks.sliding_window_view
    return all(_same(f(x.copy(), k), windows(x, k).mean(axis=1)) for k in (4, 6))


def check_clip(f):
    for g, scale in [(np.ones(9), 5 / 6), (np.full(4, -1.0), 1), (np.zeros(2), 1)]:
        given = g.copy()
        if not (_same(f(given, 2.5), scale * g) and (given == g).all()):
            return False
    return True


def check_softplus(f):
    z = np.linspace(0, 1000, 401)
    up, down = f(z.copy()), f(-z)
    return _same(up - down, z) and _same(np.expm1(down[:150]), np.exp(-z[:150]), 0)


def check_top(f):
    x = np.array([4, -6, -2, -2, 1, 1])
    places = f(given := x.copy(), 4)
    is_sound = len(np.unique(places)) == len(places) and (given == x).all()
    return is_sound and _same(np.sort(x[places]), [-2, 1, 1, 4])


def check_cosine(f):
    u, v = np.array([0.7, -1.9, 2.2]), np.array([1.3, 0.4, 2.5])
    ends = u + 1e-4 * np.stack([np.eye(3), -np.eye(3)])
    above, below = ends @ v / np.linalg.norm(ends, axis=2) / np.linalg.norm(v)
    slopes = (above - below) / 2e-4
    return _same(f(u, v), slopes, 1e-6) and _same(f(u, -v), -slopes, 1e-6)


def check_disc(f):
    z, other = (f(n, np.random.default_rng()) @ [1, 1j] for n in (5000, 5000))
    # Each of these has a mean of 0 and a variance of at most 1.
    tests = [abs(z) ** 2 - 0.5, z, z * (abs(z) ** 2 - 0.5) * 4, (z / abs(z)) ** 4]
    is_even = all(abs(test.mean()) < 5 / np.sqrt(5000) for test in tests)
    return is_even and abs(z).max() < 1.001 and len(np.unique([z, other])) == 10000
