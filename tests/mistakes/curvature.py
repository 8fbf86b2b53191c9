import numpy as np

from autograder.testing import mistake
from solutions.curvature import (
    best_rate,
    constrained_minimum,
    hessian,
    lasso,
    line_search,
    newton,
    soft_threshold,
)

# A mistake takes its exercise's name, so it reaches the solution by another. Each has a
# statement of its own, or an exercise would seem to use those that share its line.
right_hessian = hessian
right_newton = newton
right_rate = best_rate
right_search = line_search
right_minimum = constrained_minimum
right_threshold = soft_threshold
right_lasso = lasso

# hessian


@mistake("hessian")
def divides_by_h_squared(f, x, h=1e-3):
    """Every entry is four times too large: each of the two differences spans 2h."""
    return 4 * right_hessian(f, x, h)


@mistake("hessian")
def no_mixed_derivatives(f, x, h=1e-3):
    """This fills only the diagonal. Entry [i, j] says how the slope along j changes along i."""
    return np.diag(np.diag(right_hessian(f, x, h)))


@mistake("hessian")
def three_points_on_the_diagonal(f, x, h=1e-3):
    """The diagonal uses points that are h from x. With i = j, the two moves add up to 2h."""
    H = right_hessian(f, x, h)
    np.fill_diagonal(H, [(f(x + u) - 2 * f(x) + f(x - u)) / h**2 for u in h * np.eye(len(x))])
    return H


@mistake("hessian")
def nudges_integers(f, x, h=1e-3):
    """This goes wrong when x holds integers, whose copies cannot hold a nudge. Use floats."""
    return right_hessian(lambda point: f(point.astype(x.dtype)), x, h)


# is_convex


@mistake("is_convex")
def eigenvalues_of_a(A):
    """This tests A itself, which need not be symmetric. Test the Hessian of x @ A @ x."""
    return np.linalg.eigvals(A).real.min() >= -1e-9


@mistake("is_convex")
def one_triangle(A):
    """This reads only one triangle of A, as eigvalsh does. Give it the Hessian, which is symmetric
    and has both."""
    return np.linalg.eigvalsh(A)[0] >= -1e-9


@mistake("is_convex")
def positive_entries(A):
    """This looks at the signs of the entries; it is the Hessian's eigenvalues that matter."""
    return (A >= 0).all()


@mistake("is_convex")
def flat_is_refused(A):
    """This refuses a curvature of 0, but a flat direction is still convex."""
    return np.linalg.eigvalsh(A + A.T)[0] > 1e-9


# newton


@mistake("newton")
def step_reversed(grad, hess, start, steps):
    """The step has the wrong sign: the move d solves H d = -g."""
    return right_newton(lambda x: -grad(x), hess, start, steps)


@mistake("newton")
def hessian_from_the_start(grad, hess, start, steps):
    """This keeps the first Hessian; take a new one at each point."""
    return right_newton(grad, lambda x: hess(start), start, steps)


@mistake("newton")
def divides_by_the_diagonal(grad, hess, start, steps):
    """This uses only the Hessian's diagonal; solve the equations with the whole matrix."""
    return right_newton(grad, lambda x: np.diag(np.diag(hess(x))), start, steps)


@mistake("newton")
def keeps_integers(grad, hess, start, steps):
    """This goes wrong when the start holds integers, which cannot hold a step. Use floats."""
    x = start.copy()
    for _ in range(steps):
        x -= np.linalg.solve(hess(x), grad(x))
    return x


# best_rate


@mistake("best_rate")
def diagonal_for_eigenvalues(H):
    """This takes the diagonal for the curvatures; the least and the greatest are eigenvalues."""
    return right_rate(np.diag(np.diag(H)))


@mistake("best_rate")
def rate_for_the_steepest(H):
    """This rate suits the steepest direction alone. A higher one overshoots there, and helps the
    flattest."""
    condition, _, _ = right_rate(H)
    return condition, 1 / np.linalg.eigvalsh(H)[-1], 1 - 1 / condition


@mistake("best_rate")
def rate_at_the_limit(H):
    """At this rate the steepest part only changes sign. Balance it against the flattest part."""
    condition, _, factor = right_rate(H)
    return condition, 2 / np.linalg.eigvalsh(H)[-1], factor


@mistake("best_rate")
def factor_for_the_loss(H):
    """This factor is squared, as it is for the loss; the one for the distance is wanted."""
    condition, rate, factor = right_rate(H)
    return condition, rate, factor**2


@mistake("best_rate")
def accepts_a_flat_direction(H):
    """An eigenvalue of 0 must raise ValueError too: a flat valley has no single minimum."""
    least, greatest = np.linalg.eigvalsh(H)[[0, -1]]
    if least < -1e-9:
        raise ValueError("H is not positive definite")
    return greatest / least, 2 / (least + greatest), (greatest - least) / (greatest + least)


# line_search


@mistake("line_search")
def any_fall_will_do(f, x, g, d, share, shrink):
    """This accepts any fall; it must be at least `share` of what the tangent promises."""
    return right_search(f, x, g, d, 1e-9, shrink)


@mistake("line_search")
def always_halves(f, x, g, d, share, shrink):
    """This always halves t; multiply it by `shrink`."""
    return right_search(f, x, g, d, share, 0.5)


@mistake("line_search")
def whole_step_not_tried(f, x, g, d, share, shrink):
    """This shrinks t before its first try; t = 1 may be good enough."""
    return shrink * right_search(f, x, g, shrink * d, share, shrink)


@mistake("line_search")
def enough_is_refused(f, x, g, d, share, shrink):
    """This refuses a fall that is exactly enough; equality passes."""
    return right_search(f, x, g, d, share + 1e-9, shrink)


# constrained_minimum


@mistake("constrained_minimum")
def multiplier_negated(H, b, a, c):
    """x is right, but the multiplier has the other sign; here the gradient is +multiplier * a."""
    x, multiplier = right_minimum(H, b, a, c)
    return x, -multiplier


@mistake("constrained_minimum")
def nearest_point(H, b, a, c):
    """This moves from the free minimum straight along a, to the nearest point. Unless the bowl is
    round, that is not the lowest point."""
    return right_minimum(np.eye(len(a)), np.linalg.solve(H, b), a, c)


@mistake("constrained_minimum")
def half_forgotten(H, b, a, c):
    """This takes the gradient to be 2 H x - b, but the goal's half cancels the 2."""
    return right_minimum(2 * H, b, a, c)


@mistake("constrained_minimum")
def b_added(H, b, a, c):
    """This has the wrong sign for b: the goal's gradient is H x - b."""
    return right_minimum(H, -b, a, c)


# soft_threshold


@mistake("soft_threshold")
def hard_threshold(v, t):
    """This leaves the large entries as they are; the penalty moves them towards 0 too."""
    return np.where(abs(v) > t, v, 0)


@mistake("soft_threshold")
def passes_zero(v, t):
    """Small entries are pushed past 0; they should stop there."""
    return v - t * np.sign(v)


@mistake("soft_threshold")
def negatives_lost(v, t):
    """Every negative entry becomes 0; one below -t should only move up by t."""
    return np.maximum(v - t, 0)


@mistake("soft_threshold")
def result_of_integers(v, t):
    """With integers in v, the results lose their fractions. Make the result of floats."""
    return right_threshold(v, t).astype(v.dtype)


# lasso


@mistake("lasso")
def threshold_without_the_rate(X, y, lam, rate, steps):
    """This thresholds by lam. The penalty's pull is scaled by the rate, like the gradient."""
    return right_lasso(X, y, lam / rate, rate, steps)


@mistake("lasso")
def gradient_halved(X, y, lam, rate, steps):
    """The gradient lacks its factor of 2: this mean squared error has no half in front."""
    return right_lasso(X, y, 2 * lam, rate / 2, steps)


@mistake("lasso")
def sum_of_squares(X, y, lam, rate, steps):
    """This descends the sum of the squared errors; divide its gradient by N, for their mean."""
    return right_lasso(X, y, lam / len(y), rate * len(y), steps)


@mistake("lasso")
def thresholds_once(X, y, lam, rate, steps):
    """This thresholds only at the end; do it after every step."""
    return soft_threshold(right_lasso(X, y, 0, rate, steps), rate * lam)
