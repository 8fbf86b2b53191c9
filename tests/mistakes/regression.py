import numpy as np

from autograder.testing import mistake
from solutions.regression import fit_line, least_squares, mse_gradient


def refuse(condition):
    if condition:
        raise ValueError


def misses(y, y_hat):
    refuse(y.shape != y_hat.shape)
    return y_hat - y


def centred(x, y):
    refuse(x.min() == x.max())
    return x - x.mean(), y - y.mean()


def slope(x, y):
    dx, dy = centred(x, y)
    return dx @ dy / (dx @ dx)


def through_means(x, y, w):
    return w, y.mean() - w * x.mean()


def descend(grad, point, rate, steps):
    for _ in range(steps):
        point = point - rate * grad(point)
    return point


def descend_line(x, y, rate, steps, start=(0, 0)):
    return tuple(descend(lambda p: np.array(mse_gradient(x, y, *p)), np.array(start), rate, steps))


def normal_equations(A, y):
    return np.linalg.solve(A.T @ A, A.T @ y)


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


def powers(x, count):
    return np.vander(x, count, increasing=True)


# predict_line


@mistake("predict_line")
def parameters_swapped(x, w, b):
    """The parameters are swapped: w is the slope, and b the intercept."""
    return b * x + w


@mistake("predict_line")
def no_intercept(x, w, b):
    """The intercept is missing, so this line always passes through the origin."""
    return w * x


@mistake("predict_line")
def subtracts_intercept(x, w, b):
    """The intercept is subtracted; it should be added."""
    return w * x - b


@mistake("predict_line")
def scales_intercept(x, w, b):
    """The intercept is scaled by the slope too; add it after multiplying."""
    return w * (x + b)


@mistake("predict_line")
def predicts_integers(x, w, b):
    """This fails when x holds integers: the predictions may still have fractions."""
    return (w * x + b).astype(x.dtype)


@mistake("predict_line")
def adds_intercept_in_place(x, w, b):
    """This fails when integer arrays meet floats, as adding in place does; build a float array."""
    heights = w * x
    heights += b
    return heights


# mse


@mistake("mse")
def halved(y, y_hat):
    """This has a factor of 1/2, which some books use but this exercise does not."""
    return np.mean(misses(y, y_hat) ** 2) / 2


@mistake("mse")
def summed(y, y_hat):
    """This is the sum of the squared errors; their mean is wanted."""
    return np.sum(misses(y, y_hat) ** 2)


@mistake("mse")
def rooted(y, y_hat):
    """This is the root of the mean squared error; no root is wanted."""
    return np.sqrt(np.mean(misses(y, y_hat) ** 2))


@mistake("mse")
def absolute(y, y_hat):
    """This averages the sizes of the errors; it should average their squares."""
    return np.mean(np.abs(misses(y, y_hat)))


@mistake("mse")
def squares_the_mean(y, y_hat):
    """This squares the mean error, so misses cancel; square each error first."""
    return np.mean(misses(y, y_hat)) ** 2


@mistake("mse")
def over_n_minus_one(y, y_hat):
    """This divides by n - 1; a mean divides by n."""
    return np.sum(misses(y, y_hat) ** 2) / (len(y) - 1)


@mistake("mse")
def broadcasts(y, y_hat):
    """Different shapes must raise ValueError; compare them yourself, as NumPy may not object."""
    return np.mean((y_hat - y) ** 2)


@mistake("mse")
def compares_lengths_only(y, y_hat):
    """Equal lengths are not enough, since a column is not a 1-D array; compare whole shapes."""
    refuse(len(y) != len(y_hat))
    return np.mean((y_hat - y) ** 2)


# mse_gradient


@mistake("mse_gradient")
def no_factor_two(x, y, w, b):
    """Both derivatives are half their size: differentiating a square brings down a 2."""
    errors = w * x + b - y
    return np.mean(errors * x), np.mean(errors)


@mistake("mse_gradient")
def gradient_of_the_sum(x, y, w, b):
    """This sums over the examples; the loss is a mean, so its gradient is one too."""
    errors = w * x + b - y
    return 2 * np.sum(errors * x), 2 * np.sum(errors)


@mistake("mse_gradient")
def points_downhill(x, y, w, b):
    """Both signs are reversed: with the error as target minus prediction, a minus comes out."""
    errors = y - (w * x + b)
    return 2 * np.mean(errors * x), 2 * np.mean(errors)


@mistake("mse_gradient")
def derivatives_swapped(x, y, w, b):
    """The two are swapped: dw, which has the factor x, comes first."""
    errors = w * x + b - y
    return 2 * np.mean(errors), 2 * np.mean(errors * x)


@mistake("mse_gradient")
def dw_without_x(x, y, w, b):
    """dw lacks the chain rule's inner slope: a prediction changes with w at the rate x."""
    errors = w * x + b - y
    return 2 * np.mean(errors), 2 * np.mean(errors)


@mistake("mse_gradient")
def db_with_x(x, y, w, b):
    """db has the factor x too, but a prediction changes with b at the rate 1."""
    errors = w * x + b - y
    return 2 * np.mean(errors * x), 2 * np.mean(errors * x)


@mistake("mse_gradient")
def averages_too_soon(x, y, w, b):
    """dw multiplies two means; multiply each error by its own x before averaging."""
    errors = w * x + b - y
    return 2 * errors.mean() * x.mean(), 2 * errors.mean()


@mistake("mse_gradient")
def errors_without_b(x, y, w, b):
    """The errors leave out the intercept, which is part of every prediction."""
    errors = w * x - y
    return 2 * np.mean(errors * x), 2 * np.mean(errors)


# fit_line


@mistake("fit_line")
def intercept_first(x, y):
    """The two are swapped: the slope comes first, then the intercept."""
    return through_means(x, y, slope(x, y))[::-1]


@mistake("fit_line")
def not_centred(x, y):
    """This slope suits a line through the origin; measure x and y from their means."""
    refuse(x.min() == x.max())
    return through_means(x, y, x @ y / (x @ x))


@mistake("fit_line")
def mixed_divisors(x, y):
    """The slope is too steep by n / (n - 1): covariance and variance need the same divisor."""
    refuse(x.min() == x.max())
    return through_means(x, y, np.cov(x, y)[0, 1] / np.var(x))


@mistake("fit_line")
def over_variance_of_y(x, y):
    """The slope divides by the variance of y, where that of x belongs."""
    dx, dy = centred(x, y)
    return through_means(x, y, dx @ dy / (dy @ dy))


@mistake("fit_line")
def correlation_as_slope(x, y):
    """This slope is the correlation; divide the covariance by the variance of x alone."""
    return through_means(x, y, slope(x, y) * x.std() / y.std())


@mistake("fit_line")
def intercept_adds(x, y):
    """The intercept has a wrong sign in it: the line must pass through the two means."""
    return slope(x, y), y.mean() + slope(x, y) * x.mean()


@mistake("fit_line")
def intercept_is_mean(x, y):
    """The mean of y is the line's height at the mean of x; the intercept is its height at 0."""
    return slope(x, y), y.mean()


@mistake("fit_line")
def constant_unchecked(x, y):
    """Constant x gives no slope, and must raise ValueError."""
    dx = x - x.mean()
    return through_means(x, y, dx @ y / (dx @ dx))


@mistake("fit_line")
def refuses_constant_y(x, y):
    """This fails for constant y, whose best line is simply level; only constant x is an error."""
    refuse(y.min() == y.max())
    return through_means(x, y, slope(x, y))


@mistake("fit_line")
def joins_the_ends(x, y):
    """This joins the leftmost point to the rightmost; the best line weighs all the points."""
    refuse(x.min() == x.max())
    w = (y[x.argmax()] - y[x.argmin()]) / np.ptp(x)
    return w, y[x.argmin()] - w * x.min()


# gradient_descent


@mistake("gradient_descent")
def climbs(grad, start, rate, steps):
    """This climbs: the gradient points uphill, so step against it."""
    return descend(grad, start, -rate, steps)


@mistake("gradient_descent")
def one_step_more(grad, start, rate, steps):
    """This takes one step too many."""
    return descend(grad, start, rate, steps + 1)


@mistake("gradient_descent")
def one_step_fewer(grad, start, rate, steps):
    """This takes one step too few; the start does not count as a step."""
    return descend(grad, start, rate, steps - 1)


@mistake("gradient_descent")
def one_step_only(grad, start, rate, steps):
    """This gets only one step from the start; each step must go on from the last one's end."""
    return descend(grad, start, rate, min(steps, 1))


@mistake("gradient_descent")
def stale_gradient(grad, start, rate, steps):
    """Every step uses the gradient at the start; find it afresh at each new point."""
    return start - steps * rate * grad(start)


@mistake("gradient_descent")
def ignores_rate(grad, start, rate, steps):
    """This subtracts the whole gradient; scale it by the rate."""
    return descend(grad, start, 1, steps)


@mistake("gradient_descent")
def moves_start_itself(grad, start, rate, steps):
    """This changes the caller's start; move a copy of it instead."""
    point = np.asarray(start, dtype=float)
    for _ in range(steps):
        point -= rate * grad(point)
    return point


@mistake("gradient_descent")
def descends_in_integers(grad, start, rate, steps):
    """This fails when start holds integers: a copy of it does too, so convert it to floats."""
    point = start.copy()
    for _ in range(steps):
        point -= rate * grad(point)
    return point


@mistake("gradient_descent")
def stops_early(grad, start, rate, steps):
    """This stops when the steps are small, but every one of them must be taken."""
    return descend(lambda p: grad(p) * (np.linalg.norm(grad(p)) > 1e-6), start, rate, steps)


@mistake("gradient_descent")
def moves_start_of_any_type(grad, start, rate, steps):
    """This changes the caller's start; move a copy of it instead."""
    for _ in range(steps):
        start[:] = start - rate * grad(start)
    return start


# fit_line_descent


@mistake("fit_line_descent")
def one_after_the_other(x, y, rate, steps):
    """b is updated from the new w; find both derivatives before changing either parameter."""
    w = b = 0
    for _ in range(steps):
        w -= rate * mse_gradient(x, y, w, b)[0]
        b -= rate * mse_gradient(x, y, w, b)[1]
    return w, b


@mistake("fit_line_descent")
def half_steps(x, y, rate, steps):
    """Each step is half its size: the gradient of the mse has a factor of 2."""
    return descend_line(x, y, rate / 2, steps)


@mistake("fit_line_descent")
def descends_the_sum(x, y, rate, steps):
    """Each step is n times too large: the gradient is a mean over the examples, not a sum."""
    return descend_line(x, y, rate * len(x), steps)


@mistake("fit_line_descent")
def line_climbs(x, y, rate, steps):
    """This climbs the loss: check the gradient's sign, and step against it."""
    return descend_line(x, y, -rate, steps)


@mistake("fit_line_descent")
def jumps_to_the_best(x, y, rate, steps):
    """This is the best line; what is wanted is the line reached after exactly these steps."""
    return fit_line(x, y)


@mistake("fit_line_descent")
def starts_at_one(x, y, rate, steps):
    """This starts with w and b at 1; both should start at 0."""
    return descend_line(x, y, rate, steps, start=(1, 1))


@mistake("fit_line_descent")
def line_one_step_more(x, y, rate, steps):
    """This takes one step too many."""
    return descend_line(x, y, rate, steps + 1)


@mistake("fit_line_descent")
def line_one_step_fewer(x, y, rate, steps):
    """This takes one step too few; the start does not count as a step."""
    return descend_line(x, y, rate, steps - 1)


# least_squares


@mistake("least_squares")
def through_the_origin(X, y):
    """This forces the fit through the origin; a column of ones lets it find an intercept."""
    return normal_equations(X, y), 0.0


@mistake("least_squares")
def intercept_afterwards(X, y):
    """The weights are fitted with no intercept; it must be fitted together with them."""
    weights = normal_equations(X, y)
    return weights, np.mean(y - X @ weights)


@mistake("least_squares")
def takes_first_as_intercept(X, y):
    """The column of ones comes last, but the first coefficient is returned as the intercept."""
    fitted = normal_equations(with_ones(X), y)
    return fitted[1:], fitted[0]


@mistake("least_squares")
def takes_last_as_intercept(X, y):
    """The column of ones comes first, but the last coefficient is returned as the intercept."""
    fitted = np.roll(normal_equations(with_ones(X), y), 1)
    return fitted[:-1], fitted[-1]


@mistake("least_squares")
def weights_end_with_intercept(X, y):
    """The weights still end with the intercept; there should be one for each column of X."""
    fitted = normal_equations(with_ones(X), y)
    return fitted, fitted[-1]


@mistake("least_squares")
def weights_start_with_intercept(X, y):
    """The weights still start with the intercept; there should be one for each column of X."""
    fitted = np.roll(normal_equations(with_ones(X), y), 1)
    return fitted, fitted[0]


@mistake("least_squares")
def returns_intercept_first(X, y):
    """The two are swapped: the weights come first, then the intercept."""
    fitted = normal_equations(with_ones(X), y)
    return fitted[-1], fitted[:-1]


@mistake("least_squares")
def mean_as_intercept(X, y):
    """The mean of y is the fit's height at the mean row; the intercept is its height at 0."""
    return normal_equations(X - X.mean(axis=0), y), y.mean()


@mistake("least_squares")
def one_column_at_a_time(X, y):
    """This fits each column alone, but related columns must be fitted together."""
    weights = np.array([slope(column, y) for column in X.T])
    return weights, np.mean(y - X @ weights)


# fit_polynomial


@mistake("fit_polynomial")
def highest_first(x, y, degree):
    """The coefficients are in reverse: the constant term comes first."""
    return normal_equations(powers(x, degree + 1), y)[::-1]


@mistake("fit_polynomial")
def one_power_short(x, y, degree):
    """The highest power is missing: counting the constant, there are degree + 1 coefficients."""
    return normal_equations(powers(x, degree), y)


@mistake("fit_polynomial")
def no_constant_term(x, y, degree):
    """The constant term is missing: the powers of x start at 0."""
    return normal_equations(powers(x, degree + 1)[:, 1:], y)


@mistake("fit_polynomial")
def constant_last(x, y, degree):
    """The constant term stands last; it should come first."""
    return np.append(*least_squares(powers(x, degree + 1)[:, 1:], y))


@mistake("fit_polynomial")
def interpolates_first_points(x, y, degree):
    """This passes exactly through the first few points; the fit must weigh all of them."""
    return np.linalg.solve(powers(x[: degree + 1], degree + 1), y[: degree + 1])


@mistake("fit_polynomial")
def needs_a_power(x, y, degree):
    """This fails for degree 0, where the best polynomial is a single constant."""
    weights, intercept = least_squares(np.column_stack([x ** (k + 1) for k in range(degree)]), y)
    return np.append(intercept, weights)
