import numpy as np

from autograder.testing import mistake
from solutions.calculus import central_difference, partial_derivative, trapezoid


def run(a, b):
    if a == b:
        raise ValueError
    return b - a


def moves(x, h):
    """Row i moves coordinate i by h."""
    return h * np.eye(len(x))


def area(heights, width):
    return width * np.sum(heights[:-1] + heights[1:]) / 2


def moved(x, i, h):
    """A copy of x, of x's own dtype, with coordinate i moved."""
    point = x.copy()
    point[i] += h
    return point


# rate_of_change


@mistake("rate_of_change")
def opposite_orders(f, a, b):
    """The sign is reversed: the rise and the run must both go from a to b."""
    return (f(a) - f(b)) / run(a, b)


@mistake("rate_of_change")
def rise_only(f, a, b):
    """This is the change in f; a rate divides it by the change in x."""
    run(a, b)
    return f(b) - f(a)


@mistake("rate_of_change")
def rate_without_brackets(f, a, b):
    """Only f(a) is divided by the run; the whole rise needs brackets."""
    return f(b) - f(a) / run(a, b)


@mistake("rate_of_change")
def unsigned_run(f, a, b):
    """The sign is wrong when b is less than a: the run is then negative."""
    return (f(b) - f(a)) / abs(run(a, b))


@mistake("rate_of_change")
def unsigned_rate(f, a, b):
    """This drops the sign, but a falling function has a negative rate of change."""
    return abs((f(b) - f(a)) / run(a, b))


@mistake("rate_of_change")
def equal_ends_unchecked(f, a, b):
    """Equal ends leave no run to divide by, and must raise ValueError."""
    return (f(b) - f(a)) / (b - a)


@mistake("rate_of_change")
def refuses_reversed_ends(f, a, b):
    """This refuses a > b, but only equal ends are an error."""
    if a >= b:
        raise ValueError
    return (f(b) - f(a)) / (b - a)


@mistake("rate_of_change")
def run_without_brackets(f, a, b):
    """This divides by b and then subtracts a; the whole run needs brackets."""
    run(a, b)
    return np.divide(f(b) - f(a), b) - a


# forward_difference


@mistake("forward_difference")
def steps_backward(f, x, h=1e-6):
    """This steps back to x - h; a forward difference steps ahead to x + h."""
    return (f(x) - f(x - h)) / h


@mistake("forward_difference")
def steps_both_ways(f, x, h=1e-6):
    """This is the central difference; the forward one compares x + h with x itself."""
    return central_difference(f, x, h)


@mistake("forward_difference")
def forward_rise_only(f, x, h=1e-6):
    """This is the rise alone; a slope divides it by the step."""
    return f(x + h) - f(x)


@mistake("forward_difference")
def forward_over_two_steps(f, x, h=1e-6):
    """This is half the slope: x and x + h are one step apart, not two."""
    return (f(x + h) - f(x)) / (2 * h)


@mistake("forward_difference")
def forward_without_brackets(f, x, h=1e-6):
    """Only f(x) is divided by h; the whole rise needs brackets."""
    return f(x + h) - f(x) / h


@mistake("forward_difference")
def forward_ignores_h(f, x, h=1e-6):
    """This gives nearly the true derivative whatever h is; use the step that you are given."""
    return (f(x + 1e-6) - f(x)) / 1e-6


@mistake("forward_difference")
def forward_default(f, x, h=1e-5):
    """The default step is not the one in the exercise's signature."""
    return (f(x + h) - f(x)) / h


# central_difference


@mistake("central_difference")
def central_over_one_step(f, x, h=1e-5):
    """This is twice the slope: x - h and x + h are two steps apart."""
    return (f(x + h) - f(x - h)) / h


@mistake("central_difference")
def halves_then_multiplies(f, x, h=1e-5):
    """This divides by 2 and then multiplies by h; the divisor 2h needs brackets."""
    return (f(x + h) - f(x - h)) / 2 * h


@mistake("central_difference")
def central_is_forward(f, x, h=1e-5):
    """This is the forward difference; the central one steps both ways from x."""
    return (f(x + h) - f(x)) / h


@mistake("central_difference")
def central_starts_at_x(f, x, h=1e-5):
    """The rise starts at x, but a run of 2h starts at x - h."""
    return (f(x + h) - f(x)) / (2 * h)


@mistake("central_difference")
def central_half_steps(f, x, h=1e-5):
    """This goes half a step each way; the formula goes a whole step each way."""
    return (f(x + h / 2) - f(x - h / 2)) / h


@mistake("central_difference")
def central_adds(f, x, h=1e-5):
    """This adds the two heights; a rise is their difference."""
    return (f(x + h) + f(x - h)) / (2 * h)


@mistake("central_difference")
def central_ignores_h(f, x, h=1e-5):
    """This gives nearly the true derivative whatever h is; use the step that you are given."""
    return (f(x + 1e-5) - f(x - 1e-5)) / 2e-5


@mistake("central_difference")
def central_default(f, x, h=1e-6):
    """The default step is not the one in the exercise's signature."""
    return (f(x + h) - f(x - h)) / (2 * h)


# second_derivative


@mistake("second_derivative")
def second_over_h(f, x, h=1e-4):
    """This divides by h once; a slope of slopes divides by it twice."""
    return (f(x + h) - 2 * f(x) + f(x - h)) / h


@mistake("second_derivative")
def second_over_two_h(f, x, h=1e-4):
    """This divides by twice h, where the formula has h squared."""
    return (f(x + h) - 2 * f(x) + f(x - h)) / (2 * h)


@mistake("second_derivative")
def second_halved(f, x, h=1e-4):
    """This is half the answer: the divisor is h squared, with no factor of 2."""
    return (f(x + h) - 2 * f(x) + f(x - h)) / (2 * h**2)


@mistake("second_derivative")
def second_undivided(f, x, h=1e-4):
    """The sum is not divided by h squared; dividing by h and then multiplying by it cancels."""
    return (f(x + h) - 2 * f(x) + f(x - h)) / h * h


@mistake("second_derivative")
def middle_once(f, x, h=1e-4):
    """The middle height is subtracted once, but it belongs to both slopes and counts twice."""
    return (f(x + h) - f(x) + f(x - h)) / h**2


@mistake("second_derivative")
def subtracts_left_height(f, x, h=1e-4):
    """The height at x - h is subtracted, but both outer heights are added."""
    return (f(x + h) - 2 * f(x) - f(x - h)) / h**2


@mistake("second_derivative")
def central_twice(f, x, h=1e-4):
    """This reaches 2h each way, as a central difference taken twice does; go only h each way."""
    return central_difference(lambda t: central_difference(f, t, h), x, h)


@mistake("second_derivative")
def second_one_sided(f, x, h=1e-4):
    """These three points are centred on x + h; they should lie around x."""
    return (f(x + 2 * h) - 2 * f(x + h) + f(x)) / h**2


@mistake("second_derivative")
def second_ignores_h(f, x, h=1e-4):
    """This gives nearly the true derivative whatever h is; use the step that you are given."""
    return (f(x + 1e-4) - 2 * f(x) + f(x - 1e-4)) / 1e-8


@mistake("second_derivative")
def second_default(f, x, h=1e-5):
    """The default step is not the one in the exercise's signature."""
    return (f(x + h) - 2 * f(x) + f(x - h)) / h**2


# chain_rule


@mistake("chain_rule")
def outer_slope_at_x(df, g, dg, x):
    """The outer slope is taken at x, but f receives g(x)."""
    return df(x) * dg(x)


@mistake("chain_rule")
def no_inner_slope(df, g, dg, x):
    """This is the outer slope alone; it must be multiplied by the slope of g."""
    return df(g(x))


@mistake("chain_rule")
def adds_slopes(df, g, dg, x):
    """This adds the two slopes, but the rates along a chain multiply."""
    return df(g(x)) + dg(x)


@mistake("chain_rule")
def inner_slope_at_g(df, g, dg, x):
    """The inner slope is taken at g(x), but g receives x."""
    return df(g(x)) * dg(g(x))


@mistake("chain_rule")
def composes_slopes(df, g, dg, x):
    """This feeds one slope into the other; the chain rule multiplies two slopes."""
    return df(dg(x))


@mistake("chain_rule")
def times_inner_value(df, g, dg, x):
    """This multiplies by the value of g, where the rule has its slope."""
    return df(g(x)) * g(x)


@mistake("chain_rule")
def multiplies_all_three(df, g, dg, x):
    """This multiplies the outer slope by g(x); it should be taken at g(x) instead."""
    return df(x) * g(x) * dg(x)


# trapezoid


@mistake("trapezoid")
def n_points(f, a, b, n):
    """This uses n points, and so n - 1 intervals; n intervals need n + 1 points."""
    return area(f(np.linspace(a, b, n)), (b - a) / max(n - 1, 1))


@mistake("trapezoid")
def n_points_narrow(f, a, b, n):
    """This spreads n points over the range, but n intervals need n + 1."""
    return area(f(np.linspace(a, b, n)), (b - a) / n)


@mistake("trapezoid")
def whole_ends(f, a, b, n):
    """The two end heights count fully, but each belongs to one trapezoid only and counts half."""
    return (b - a) / n * np.sum(f(np.linspace(a, b, n + 1)))


@mistake("trapezoid")
def left_rectangles(f, a, b, n):
    """These are rectangles as high as each left edge; a trapezoid averages both edges."""
    return (b - a) / n * np.sum(f(np.linspace(a, b, n + 1))[:-1])


@mistake("trapezoid")
def right_rectangles(f, a, b, n):
    """These are rectangles as high as each right edge; a trapezoid averages both edges."""
    return (b - a) / n * np.sum(f(np.linspace(a, b, n + 1))[1:])


@mistake("trapezoid")
def midpoints(f, a, b, n):
    """This is the midpoint rule; a trapezoid averages the heights at its two edges."""
    return (b - a) / n * np.sum(f(a + (np.arange(n) + 0.5) * (b - a) / n))


@mistake("trapezoid")
def no_width(f, a, b, n):
    """This adds up heights; an area also needs the width of each interval."""
    return area(f(np.linspace(a, b, n + 1)), 1)


@mistake("trapezoid")
def not_halved(f, a, b, n):
    """This is twice the area: a trapezoid uses the mean of its two heights, not their sum."""
    return 2 * area(f(np.linspace(a, b, n + 1)), (b - a) / n)


@mistake("trapezoid")
def drops_last_interval(f, a, b, n):
    """The last interval is missing: the points must go all the way to b."""
    return area(f(np.linspace(a, b, n + 1))[:-1], (b - a) / n)


@mistake("trapezoid")
def counts_a_again(f, a, b, n):
    """The height at a is counted again among the inner heights, which start one step later."""
    heights = f(np.linspace(a, b, n + 1))
    return (b - a) / n * ((heights[0] + heights[-1]) / 2 + np.sum(heights[:-1]))


@mistake("trapezoid")
def inner_points_from_zero(f, a, b, n):
    """The inner points are measured from 0; they should be measured from a."""
    width = (b - a) / n
    return width * ((f(a) + f(b)) / 2 + sum(f(k * width) for k in range(1, n)))


@mistake("trapezoid")
def unsigned_area(f, a, b, n):
    """This counts area below the axis as positive; in an integral it is negative."""
    return area(np.abs(f(np.linspace(a, b, n + 1))), (b - a) / n)


@mistake("trapezoid")
def steps_until_b(f, a, b, n):
    """For some widths rounding adds or loses a point; count the points, rather than step to b."""
    width = (b - a) / n
    return area(f(np.arange(a, b + width, width)), width)


@mistake("trapezoid")
def unsigned_width(f, a, b, n):
    """This fails when b is less than a; the width is then negative, and so changes the sign."""
    return area(f(np.linspace(a, b, n + 1)), abs(b - a) / n)


@mistake("trapezoid")
def walks_up_to_b(f, a, b, n):
    """For some widths rounding adds or loses a point; count the points, rather than step to b."""
    width, total = (b - a) / n, 0.0
    while a < b:
        total += width * (f(a) + f(a + width)) / 2
        a += width
    return total


# continuous_expectation


@mistake("continuous_expectation")
def density_alone(pdf, a, b, n):
    """This integrates the density alone, which gives a probability; weight it by x."""
    return trapezoid(pdf, a, b, n)


@mistake("continuous_expectation")
def renormalises(pdf, a, b, n):
    """This divides by the probability between a and b; only the integral is asked for."""
    return trapezoid(lambda x: x * pdf(x), a, b, n) / trapezoid(pdf, a, b, n)


@mistake("continuous_expectation")
def divides_by_range(pdf, a, b, n):
    """This divides by b - a, but the density already does the averaging."""
    return trapezoid(lambda x: x * pdf(x), a, b, n) / (b - a)


@mistake("continuous_expectation")
def second_moment(pdf, a, b, n):
    """This weights the density by x squared; the mean weights it by x."""
    return trapezoid(lambda x: x**2 * pdf(x), a, b, n)


@mistake("continuous_expectation")
def expectation_by_rectangles(pdf, a, b, n):
    """These are rectangles as high as each left edge; use the trapezoid rule."""
    x = np.linspace(a, b, n + 1)[:-1]
    return (b - a) / n * np.sum(x * pdf(x))


@mistake("continuous_expectation")
def expectation_by_midpoints(pdf, a, b, n):
    """This is the midpoint rule; use the trapezoid rule, which looks at each interval's edges."""
    x = a + (np.arange(n) + 0.5) * (b - a) / n
    return (b - a) / n * np.sum(x * pdf(x))


@mistake("continuous_expectation")
def expectation_whole_ends(pdf, a, b, n):
    """The two ends count fully, but in the trapezoid rule each counts half."""
    x = np.linspace(a, b, n + 1)
    return (b - a) / n * np.sum(x * pdf(x))


@mistake("continuous_expectation")
def expectation_n_points(pdf, a, b, n):
    """This uses n points, and so n - 1 intervals; n intervals need n + 1 points."""
    return trapezoid(lambda x: x * pdf(x), a, b, max(n - 1, 1))


@mistake("continuous_expectation")
def weights_by_midpoints(pdf, a, b, n):
    """This weights each interval by its midpoint; weight the height at each edge by its own x."""
    x = np.linspace(a, b, n + 1)
    return np.sum((pdf(x[:-1]) + pdf(x[1:])) * (x[:-1] + x[1:])) * (b - a) / n / 4


# partial_derivative


@mistake("partial_derivative")
def partial_in_integers(f, x, i, h=1e-5):
    """This fails when x holds integers: an integer array cannot hold a fraction of a step."""
    return (f(moved(x, i, h)) - f(moved(x, i, -h))) / (2 * h)


@mistake("partial_derivative")
def moves_every_coordinate(f, x, i, h=1e-5):
    """This moves every coordinate at once; only coordinate i may move."""
    return (f(x + h) - f(x - h)) / (2 * h)


@mistake("partial_derivative")
def partial_forward(f, x, i, h=1e-5):
    """This is a forward difference; a central one steps both ways."""
    return (f(x + moves(x, h)[i]) - f(x)) / h


@mistake("partial_derivative")
def partial_over_one_step(f, x, i, h=1e-5):
    """This is twice the slope: the two points are 2h apart."""
    return (f(x + moves(x, h)[i]) - f(x - moves(x, h)[i])) / h


@mistake("partial_derivative")
def counts_from_one(f, x, i, h=1e-5):
    """This moves the coordinate before i; coordinates count from 0."""
    return (f(x + moves(x, h)[i - 1]) - f(x - moves(x, h)[i - 1])) / (2 * h)


@mistake("partial_derivative")
def one_array_two_names(f, x, i, h=1e-5):
    """The slope is always 0, as happens when both points are the same array under two names."""
    ahead = behind = x.astype(float)
    ahead[i] += h
    behind[i] -= h
    return (f(ahead) - f(behind)) / (2 * h)


@mistake("partial_derivative")
def steps_back_to_x(f, x, i, h=1e-5):
    """The second point is x itself: from x + h it takes two steps to reach x - h."""
    return (f(x + moves(x, h)[i]) - f(x)) / (2 * h)


@mistake("partial_derivative")
def partial_ignores_h(f, x, i, h=1e-5):
    """This gives nearly the true derivative whatever h is; use the step that you are given."""
    return (f(x + moves(x, 1e-5)[i]) - f(x - moves(x, 1e-5)[i])) / 2e-5


@mistake("partial_derivative")
def partial_moves_x_itself(f, x, i, h=1e-5):
    """This changes the caller's x; move a copy of it instead."""
    x = np.asarray(x, dtype=float)
    x[i] += h
    ahead = f(x)
    x[i] -= 2 * h
    return (ahead - f(x)) / (2 * h)


# gradient


@mistake("gradient")
def gradient_in_integers(f, x, h=1e-5):
    """This fails when x holds integers: a copy of x, or an array like it, cannot hold fractions."""
    slopes = np.zeros_like(x)
    slopes[:] = [partial_derivative(f, x, i, h) for i in range(len(x))]
    return slopes


@mistake("gradient")
def gradient_drops_h(f, x, h=1e-5):
    """This gives nearly the true gradient whatever h is; pass the step on to each difference."""
    return np.array([partial_derivative(f, x, i) for i in range(len(x))])


@mistake("gradient")
def gradient_forward(f, x, h=1e-5):
    """These are forward differences; central ones step both ways."""
    return np.array([(f(x + step) - f(x)) / h for step in moves(x, h)])


@mistake("gradient")
def gradient_over_one_step(f, x, h=1e-5):
    """Each slope is doubled: the two points are 2h apart."""
    return np.array([(f(x + step) - f(x - step)) / h for step in moves(x, h)])


@mistake("gradient")
def step_never_reset(f, x, h=1e-5):
    """Earlier coordinates keep moving too; each difference needs a fresh step."""
    return np.array([(f(x + step) - f(x - step)) / (2 * h) for step in h * np.tri(len(x))])


@mistake("gradient")
def point_never_restored(f, x, h=1e-5):
    """Each coordinate is left at x - h after its turn; put it back before moving the next."""
    points = x - h * np.tri(len(x), k=-1)
    return np.array([partial_derivative(f, point, i, h) for i, point in enumerate(points)])


@mistake("gradient")
def gradient_moves_all(f, x, h=1e-5):
    """This moves every coordinate at once; each entry comes from moving one alone."""
    return np.full(len(x), (f(x + h) - f(x - h)) / (2 * h))


# jacobian


@mistake("jacobian")
def inputs_as_rows(f, x, h=1e-5):
    """This is transposed: moving one input gives a column, and each output has a row."""
    return np.array([(f(x + step) - f(x - step)) / (2 * h) for step in moves(x, h)])


@mistake("jacobian")
def assumes_square(f, x, h=1e-5):
    """This works only with as many outputs as inputs; the rows are counted by what f returns."""
    J = np.zeros((len(x), len(x)))
    for j, step in enumerate(moves(x, h)):
        J[:, j] = (f(x + step) - f(x - step)) / (2 * h)
    return J


@mistake("jacobian")
def jacobian_forward(f, x, h=1e-5):
    """These are forward differences; central ones step both ways."""
    return np.column_stack([(f(x + step) - f(x)) / h for step in moves(x, h)])


@mistake("jacobian")
def jacobian_over_one_step(f, x, h=1e-5):
    """Each slope is doubled: the two points are 2h apart."""
    return np.column_stack([(f(x + step) - f(x - step)) / h for step in moves(x, h)])


@mistake("jacobian")
def jacobian_in_integers(f, x, h=1e-5):
    """This fails when x holds integers: an integer array cannot hold fractions."""
    rises = [f(moved(x, j, h)) - f(moved(x, j, -h)) for j in range(len(x))]
    return np.column_stack(rises) / (2 * h)


@mistake("jacobian")
def jacobian_drops_h(f, x, h=1e-5):
    """This gives nearly the true Jacobian whatever h is; use the step that you are given."""
    return np.column_stack([(f(x + step) - f(x - step)) / 2e-5 for step in moves(x, 1e-5)])


@mistake("jacobian")
def jacobian_step_never_reset(f, x, h=1e-5):
    """Earlier inputs keep moving too; each column needs a fresh step."""
    return np.column_stack([(f(x + s) - f(x - s)) / (2 * h) for s in h * np.tri(len(x))])


@mistake("jacobian")
def squeezes(f, x, h=1e-5):
    """A single output must still give a matrix, with one row."""
    return np.column_stack([(f(x + s) - f(x - s)) / (2 * h) for s in moves(x, h)]).squeeze()
