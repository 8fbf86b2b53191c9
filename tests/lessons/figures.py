"""What each lesson must say, with every figure computed by the solutions, `s`."""

import math
from fractions import Fraction
from functools import partial
from types import SimpleNamespace

import numpy as np
from matplotlib.figure import Figure


def row(values, decimals=4):
    entries = [format(round(float(value), decimals), "zg") for value in values]
    return f"({', '.join(entries)})".replace("-", "−")


def always(u):
    """A generator whose every draw is u."""
    return SimpleNamespace(random=lambda n: np.full(n, u))


def drawn(function, *arguments):
    function(ax := Figure().subplots(), *arguments)
    return ax


def arrays(s):
    """Its figures are all in examples, which test_text.py runs."""
    return []


def descriptive(s):
    x = [2, 10, 3, 6, 4, 6, 10]
    wide = [1, -100, 15, -100, 21]
    return [
        f"The values 2, 10, 3, 6, 4, 6, 10 have mean {s.mean(x):.3f} and median {s.median(x):g}.",
        f"Mistype the last as 1000, and the mean leaps to {s.mean([*x[:-1], 1000]):.1f} while "
        f"the median is still {s.median([*x[:-1], 1000]):g}.",
        f"Our seven values have variance {s.variance(x):.3f} and standard deviation "
        f"{s.std(x):.3f}.",
        f"The wilder 1, −100, 15, −100, 21 have variance {s.variance(wide):.2f}.",
        f"It gives {s.variance(x, 1):.3f} for the seven values.",
        "The points (−1, 1), (0, 0), (1, 1) lie exactly on a parabola, yet have correlation "
        f"{s.correlation([-1, 0, 1], [1, 0, 1]):zg}.",
    ]


def probability(s):
    die, fair = np.arange(1, 7), np.full(6, 1 / 6)
    J = np.array([[0.25, 0.05], [0.15, 0.30], [0.10, 0.15]])
    p_x, p_y = s.marginals(J)
    return [
        "Red, yellow and blue with probabilities 0.3, 0.45 and 0.25 "
        f"{'form' if s.is_pmf([0.3, 0.45, 0.25]) else 'do not form'} a pmf.",
        f"A fair die has expectation {s.expectation(die, fair):g}, which it never shows, and "
        f"variance {Fraction(s.pmf_variance(die, fair)).limit_denominator(1000)}.",
        "| | Y = 0 | Y = 1 | row sum | "
        "| --- | --- | --- | --- | "
        f"| X = 0 | 0.25 | 0.05 | {p_x[0]:.2f} | "
        f"| X = 1 | 0.15 | 0.30 | {p_x[1]:.2f} | "
        f"| X = 2 | 0.10 | 0.15 | {p_x[2]:.2f} | "
        f"| column sum | {p_y[0]:.2f} | {p_y[1]:.2f} | 1 |",
        f"Given Y = 1, the pmf of X is {row(s.conditional(J, 1))}.",
        f"These two are {'' if s.are_independent(J) else 'not '}independent: the first entry "
        f"would have to be {p_x[0] * p_y[0]:g}.",
        f"A fair coin has entropy {s.entropy([0.5, 0.5]):.3f}, and a coin with pmf (0.1, 0.9) "
        f"only {s.entropy([0.1, 0.9]):.3f}.",
        "Believing the bent coin to be fair costs "
        f"{s.kl_divergence([0.1, 0.9], [0.5, 0.5]):.3f}, but believing the fair one to be bent "
        f"costs {s.kl_divergence([0.5, 0.5], [0.1, 0.9]):.3f}",
    ]


def distributions(s):
    cdf = partial(s.normal_cdf, mu=0, sigma=1)
    return [
        f"Two heads in four fair tosses have probability {s.binomial_pmf(2, 4, 0.5):g}.",
        "In 100 trials with $p = 0.6$ the likeliest count is "
        f"{max(range(101), key=lambda k: s.binomial_pmf(k, 100, 0.6))}, and even that has "
        f"probability only {s.binomial_pmf(60, 100, 0.6):.4f}.",
        "Three draws from colours with probabilities 0.3, 0.45 and 0.25 give one of each with "
        f"probability {s.binomial_pmf(1, 3, 0.3) * s.binomial_pmf(1, 2, 0.45 / 0.7):.4f}.",
        f"From 0.25 to 0.8, its height is {s.uniform_pdf(0.5, 0.25, 0.8):.3f}.",
        "A normal variable falls within one standard deviation of its mean with probability "
        f"{s.interval_probability(cdf, -1, 1):.4f}, and within two with probability "
        f"{s.interval_probability(cdf, -2, 2):.4f}.",
        "For 2, 10, 3, 6, 4, 6, 10 it is "
        f"{round(7 * s.empirical_cdf(np.array([2, 10, 3, 6, 4, 6, 10]), 6))}/7 at 6.",
    ]


def sampling(s):
    estimate, error = s.monte_carlo(np.square, np.array([1, 2, 3, 4]))
    pairs = np.array([[a, b] for a in range(1, 7) for b in range(1, 7)])
    truth = np.var(range(1, 7))
    corrected = s.estimator_bias(partial(np.var, ddof=1), pairs, truth)
    return [
        f"For the pmf (0.3, 0.45, 0.25), the cuts are at 0.3 and {0.3 + 0.45:g}, so $U = 0.5$ "
        f"picks index {s.sample_categorical(np.array([0.3, 0.45, 0.25]), 1, always(0.5))[0]}.",
        r"With $\mu = 0.5$ and $s = 0.5$, the cdf reaches the height 0.9 at "
        f"{s.sample_logistic(0.5, 0.5, 1, always(0.9))[0]:.3f}.",
        f"Squaring the draws 1, 2, 3, 4 gives the estimate {estimate:g}, with standard error "
        f"{error:.3f}.",
        f"Take all {len(pairs)} ways to roll a die twice. The sample mean has bias "
        f"{s.estimator_bias(np.mean, pairs, 3.5):zg}. The variance over $n$ has bias "
        f"−{-s.estimator_bias(np.var, pairs, truth):.3f}, which is half the true variance of "
        f"{truth:.3f}. Over $n - 1$, the bias is {round(corrected, 9):zg}.",
    ]


def bayes(s):
    prior, positive = np.array([0.0005, 0.9995]), np.array([1, 0.02])
    once = s.positive_predictive_value(0.0005, 1, 0.98)
    twice = s.sequential_posterior(prior, np.array([positive, positive]))[0]
    mu, sigma = s.gaussian_mle(np.array([2, 10, 3, 6, 4, 6, 10]))
    return [
        "Take prevalence 0.0005, sensitivity 1 and specificity 0.98. Among 10,000 people, "
        f"{10_000 * prior[0]:.0f} are ill and test positive, but so do about "
        f"{10_000 * prior[1] * positive[1]:.0f} healthy ones.",
        rf"$$\frac{{1 \times 0.0005}}{{1 \times 0.0005 + 0.02 \times 0.9995}} = {once:.4f}$$",
        "Write their rate of 2 % as 0.002, and you get "
        f"{s.positive_predictive_value(0.0005, 1, 0.998):.1f}, about "
        f"{s.positive_predictive_value(0.0005, 1, 0.998) / once:.0f} times too much.",
        "A second positive test, independent of the first given the illness or its absence, "
        f"raises the chance to {twice:.4f}.",
        "For the list (0.2, 0.7, 0.1), the max is 0.7 and the argmax is index "
        f"{np.argmax([0.2, 0.7, 0.1])}.",
        f"For 2, 10, 3, 6, 4, 6, 10 these are {mu:.3f} and {sigma:.3f}.",
        r"With $\alpha = \beta = 2$, the MAP after those three heads is "
        f"{s.bernoulli_map(np.ones(3), 2, 2):g}.",
    ]


def inference(s):
    coin = np.array([0, 1]), np.array([0.5, 0.5])
    within = s.clt_probability(*coin, 100, 0.6) - s.clt_probability(*coin, 100, 0.4)
    rng = np.random.default_rng(0)
    p_value = s.permutation_test(np.array([1, 2, 4]), np.array([3, 5, 6]), 5000, rng)
    area = s.auc(np.array([1, 1, 1, 0, 0, 0, 0]), np.array([9, 7, 4, 7, 5, 2, 1]))
    error = s.calibration_error(np.array([0, 1, 1, 1, 0]), np.array([0.1, 0.3, 0.9, 0.9, 0.9]), 2)
    _, threshold, gain = s.best_split(np.array([[1, 2, 4, 6, 8]]).T, np.array([0, 0, 1, 0, 1]))
    return [
        "The values 2, 10, 3, 6, 4, 6, 10 give a standard error of "
        f"{s.standard_error(np.array([2, 10, 3, 6, 4, 6, 10])):.3f}.",
        "For 100 tosses of a fair coin, the share of heads is at most 0.55 with a probability of "
        f"about {s.clt_probability(*coin, 100, 0.55):.3f}.",
        rf"within two standard errors of $\mu$ about {100 * within:.0f} % of the time.",
        f"For (1, 2, 4) against (3, 5, 6), that is {20 * p_value:.0f} of the 20 deals",
        f"(9, 7, 4) in class 1 and (7, 5, 2, 1) in class 0 have an area of {area:.3f}.",
        f"(0.1, 0.3, 0.9, 0.9, 0.9), with outcomes (0, 1, 1, 1, 0) and two bins, give {error:.2f}.",
        "The counts (3, 1) and (1, 3), as the rows of a table, give "
        f"{s.mutual_information(np.array([[3, 1], [1, 3]])):.3f}.",
        f"(1, 2, 4, 6, 8) with labels (0, 0, 1, 0, 1), the best threshold is {threshold:g}, and it "
        f"gains {gain:.3f}.",
    ]


def calculus(s):
    f = np.polynomial.Polynomial([0, 0, 2])
    slopes = [s.forward_difference(f, 1, 10.0**-k) for k in range(1, 6)]
    return [
        f"From 1 to 4, $f(x) = 2x^2$ rises from {f(1):g} to {f(4):g}, so its rate of change is "
        f"{s.rate_of_change(f, 1, 4):g}.",
        "| h | 0.1 | 0.01 | 0.001 | 0.0001 | 0.00001 | "
        "| --- | --- | --- | --- | --- | --- | "
        f"| slope at 1 | {' | '.join(format(slope, '.6g') for slope in slopes)} |",
        f"The slopes close on {s.central_difference(f, 1):g}.",
        r"So the slope of $(3x + 1)^2$ at 1 is $8 \times 3 = "
        f"{s.chain_rule(lambda u: 2 * u, lambda x: 3 * x + 1, lambda x: 3, 1):g}$.",
        r"The area under the sine from 0 to $\pi$ is 2. Three strips give "
        f"{s.trapezoid(np.sin, 0, np.pi, 3):.3f}, and six give "
        f"{s.trapezoid(np.sin, 0, np.pi, 6):.3f}.",
        "At (1, 2) this gradient is "
        f"{row(s.gradient(lambda p: 2 * p[0] ** 3 * p[1], np.array([1, 2])))}.",
    ]


def vectors(s):
    u, v, point = np.array([4, 2]), np.array([1, 3]), np.array([5, 5])
    return [
        "Throughout, let $u = (4, 2)$ and $v = (1, 3)$. Their sum is "
        f"{row(s.linear_combination(1, u, 1, v))}, and their difference $u - v$ is "
        f"{row(s.linear_combination(1, u, -1, v))}.",
        f"Ours have dot product {s.dot(u, v):g} and lengths {s.norm(u):.3f} and "
        f"{s.norm(v):.3f}, so the angle is {s.angle(u, v):.4f} radians, or "
        f"{np.degrees(s.angle(u, v)):g} degrees.",
        f"Here it is {row(s.project(v, u))}, and the leftover is {row(v - s.project(v, u))}.",
        f"The point (5, 5) is at distance {s.distance_to_line(3, 4, -10, point):g} from $3x + "
        "4y - 10 = 0$, and the closest point on that line is "
        f"{row(s.closest_point_on_line(3, 4, -10, point))}.",
        f"From our line to $3x + 4y + 5 = 0$, it is {s.parallel_line_distance(3, 4, -10, 5):g}.",
    ]


def matrices(s):
    A = np.array([[2, 1], [1, 3]])
    Q, inverse = s.gram_schmidt(A), s.inverse(A)
    return [
        rf"$$A = \begin{{pmatrix}} {A[0, 0]} & {A[0, 1]} \cr {A[1, 0]} & {A[1, 1]} "
        rf"\end{{pmatrix}}$$",
        "Take $2x + y = 4$ and $x + 3y = 7$. Subtracting half the first from the second leaves "
        f"${A[1, 1] - A[0, 1] / 2:g} y = {7 - 4 / 2:g}$, and so the solution is "
        f"{row(s.solve(A, np.array([4, 7])))}.",
        f"Ours has the rows {row(inverse[0])} and {row(inverse[1])}.",
        rf"So the elimination above has found ours: $2 \times 2.5 = {s.determinant(A):g}$.",
        "In the basis of our columns, the point (3, −1) has coordinates "
        f"{row(s.change_of_basis(np.array([3, -1]), A))}.",
        f"Ours become {row(Q[:, 0], 3)} and {row(Q[:, 1], 3)}.",
    ]


def regression(s):
    x, y = np.array([40, 70, 80, 100, 115, 120]), np.array([275, 500, 470, 650, 690, 750])
    w, b = s.fit_line(x, y)
    walk = [s.gradient_descent(lambda p: 2 * p, np.ones(1), 0.1, n)[0] for n in (1, 2, 3)]
    return [
        f"| area (m²) | {' | '.join(map(str, x))} | "
        "| --- | --- | --- | --- | --- | --- | --- | "
        f"| price (thousand CHF) | {' | '.join(map(str, y))} |",
        "A guess by eye, $w = 5.9$ and $b = 40$, has an MSE of "
        f"{s.mse(y, s.predict_line(x, 5.9, 40)):.2f}.",
        f"For the flats, $w = {w:.4f}$ and $b = {b:.4f}$, with an MSE of "
        f"{s.mse(y, s.predict_line(x, w, b)):.2f}.",
        rf"On $L = \theta^2$, from 1 and at rate 0.1, the steps reach {walk[0]:g}, {walk[1]:g} "
        f"and {walk[2]:g}.",
        "At rate 1.5, the third step reaches "
        f"−{-s.gradient_descent(lambda p: 2 * p, np.ones(1), 1.5, 3)[0]:g}.",
    ]


def pca(s):
    X = np.array([[3, 1], [1, 3], [5, 7], [7, 5]])
    C = s.covariance_matrix(X)
    values, _ = s.top_eigenpairs(C, 2)
    mean, components, _ = s.fit_pca(X, 1)
    rebuilt = s.pca_reconstruct(s.pca_transform(X, mean, components), mean, components)
    sigma = np.linalg.svd(X - mean)[1]
    tidy = np.array([[2, -1], [-1, 2]])
    largest, direction = s.power_iteration(tidy)
    stuck = np.linalg.matrix_power(tidy, 20) @ np.ones(2)
    return [
        f"the rows {row(tidy[0])} and {row(tidy[1])} has the largest eigenvalue {largest:g}, along "
        f"{row(direction / direction[0], 3)}.",
        f"reports the other eigenvalue, {stuck @ tidy @ stuck / (stuck @ stuck):g}.",
        f"The points (3, 1), (1, 3), (5, 7), (7, 5) have mean {row(mean)}. Each feature has "
        f"variance {C[0, 0]:.3f}, and their covariance is {C[0, 1]:g}.",
        f"For our points, the first is {row(abs(components[0]), 3)}, with variance "
        f"{values[0]:.3f}. The second has {values[1]:.3f}, so the first holds "
        f"{100 * values[0] / values.sum():.0f} % of the total.",
        f"With one component, (3, 1) comes back as {row(rebuilt[0])}.",
        f"Our first singular value is {sigma[0]:.3f}, whose square over 3 is "
        f"{sigma[0] ** 2 / 3:.3f} again.",
    ]


def curvature(s):
    H = s.hessian(lambda x: x[0] ** 2 * x[1] + x[1] ** 2, np.array([3, 5]))
    one = np.ones(1)
    path = [s.newton(lambda x: x**2 - 2, lambda x: np.diag(2 * x), one, k)[0] for k in (1, 2, 3)]
    _, rate, factor = s.best_rate(np.diag([1, 9]))
    t = s.line_search(lambda x: x[0] ** 2, one, 2 * one, -4 * one, 0.1, 0.5)
    x, multiplier = s.constrained_minimum(np.diag([1, 3]), np.zeros(2), np.ones(2), 4)
    return [
        f"At (3, 5), the Hessian of $x^2 y + y^2$ has the rows {row(H[0])} and {row(H[1])}.",
        f"it goes from 1 to {path[0]:g}, {path[1]:.6f} and {path[2]:.6f},",
        f"Eigenvalues of 1 and 9 give a best rate of {rate:g}, and a factor of {factor:g}.",
        f"from 1, with $d = -4$ and a share of a tenth. Halving stops at {t:g}.",
        f"$(x^2 + 3 y^2) / 2$ is at {row(x)}, and the multiplier is {multiplier:g}.",
        f"it turns (3, 0.5, −2) into {row(s.soft_threshold(np.array([3, 0.5, -2]), 1))}.",
    ]


def learning(s):
    truth, guess = np.array([0] * 95 + [1] * 5), np.zeros(100, dtype=int)
    counts = s.confusion_matrix(truth, guess, 2)
    line = np.array([[1], [2], [8], [11]])
    centres = [s.kmeans(line, line[:2], n)[0][:, 0] for n in (1, 2)]
    hinge = [s.svm_loss(np.array([[x]]), np.ones(1), np.ones(1), 0, 0)[0] for x in (2, 0.5, -1)]
    return [
        "If 95 people are healthy and 5 are ill, calling everyone healthy scores "
        f"{s.accuracy(truth, guess):g}.",
        f"Here its rows are {row(counts[0])} and {row(counts[1])}",
        f"For an example of class +1, the scores 2, 0.5 and −1 cost {hinge[0]:g}, {hinge[1]:g} "
        f"and {hinge[2]:g}.",
        f"For the points 1, 2, 8, 11, centres that start at {row(line[:2, 0])} move to "
        f"{row(centres[0])} and then to {row(centres[1])}, where they stay.",
        "Against those four points, with $k = 2$, the point 3 scores "
        f"{s.novelty_scores(line, np.array([[3]]), 2)[0]:g} and the point 20 scores "
        f"{s.novelty_scores(line, np.array([[20]]), 2)[0]:g}.",
        r"A state that pays 2 at every step for ever, with $\gamma = 0.8$, is worth "
        f"{s.value_iteration(np.ones((1, 1, 1)), np.array([[2]]), 0.8)[0][0]:g}.",
    ]


def gaussians(s):
    mean, S, one = np.array([1, 2]), np.array([[4, 2], [2, 10]]), np.ones(1)
    L, peak = s.cholesky(S), s.log_density(mean[None], mean, S)[0]
    middle, V = s.condition(mean, S, np.array([0]), 5 * one)
    value, variance = s.gp_posterior(one, 2 * one, one, 1, 0.5)
    X, betas = np.array([[0], [2]]), np.array([0.36, 0.4375])
    moved = s.em_step(X, np.full(2, 0.5), X, np.ones((2, 1, 1)))[1].ravel()
    xt = s.diffuse(5 * one, betas, 2, one)
    return [
        f"The rows (4, 2) and (2, 10) give {row(L[0])} and {row(L[1])}.",
        f"our matrix gives −{-peak:.3f}.",
        f"is 5 gives the second a mean of {middle[0]:g} and a variance of {V[0, 0]:g}.",
        f"of 2 then gives that point a mean of {value[0]:g} and a variance of {variance[0]:g}.",
        f"are 0 and 2, one step moves the means to {moved[0]:.3f} and {moved[1]:.3f}.",
        f"a half are {s.gaussian_kl(one, one / 2, 0 * one, one):.3f} from the standard normal.",
        f"With the betas 0.36 and 0.4375, a start of 5 and a draw of 1 jump to {xt[0]:g}.",
        f"which is {s.denoise_mean(5 * one, xt, betas, 2)[0]:g} in our example.",
    ]


def backprop(s):
    Z = np.array([[2, 1, 0]])
    loss, dZ = s.cross_entropy(Z, np.array([0]))
    return [
        "With inputs (1, 2), weights (3, −1) and bias 1, the sum is 2, and a sigmoid neuron "
        f"gives {s.neuron(np.array([1, 2]), np.array([3, -1]), 1, s.sigmoid):.3f}.",
        f"The logits (2, 1, 0) give the probabilities {row(s.softmax(Z)[0], 3)}. If the first "
        f"class is right, the loss is {loss:.3f}, and if the last is, "
        f"{s.cross_entropy(Z, np.array([2]))[0]:.3f}.",
        f"With the first class right, that is {row(dZ[0], 3)}",
    ]


def autodiff(s):
    x, y = s.Value(3), s.Value(4)
    product = x * y
    result = product + x
    result.backward()
    return [
        "Take $L = xy + x$ with $x = 3$ and $y = 4$. Going forwards, the product is "
        f"{product.data:g} and $L$ is {result.data:g}.",
        "| Value | Receives | `grad` | "
        "| --- | --- | --- | "
        f"| $L$ | the starting 1 | {result.grad:g} | "
        rf"| $xy$ | $1 \times 1$ from the sum | {product.grad:g} | "
        rf"| $y$ | $1 \times 3$ from the product | {y.grad:g} | "
        rf"| $x$ | $1 \times 1$ from the sum, and $1 \times 4$ from the product | {x.grad:g} |",
    ]


def markov(s):
    P, E = np.array([[0.9, 0.1], [0.5, 0.5]]), np.array([[0.8, 0.2], [0.4, 0.6]])
    total, belief = s.forward(np.full(2, 0.5), P, E, np.array([1, 0]))
    loss, _ = s.dpo_loss(np.array([[-1, -2]]), np.array([[-2, -2]]), 1)
    return [
        f"after a dry day, the weather's pmf is {row(s.n_steps(np.array([1, 0]), P, 2))}.",
        f"Our weather has {row(s.stationary(P), 3)}.",
        f"a half, their ranks are {row(s.pagerank(np.array([[0, 1], [0, 0]]), 0.5))}.",
        f"then none have probability {np.exp(total):g}, and leave the belief {row(belief)}.",
        f"(1, 0, 4) have the returns {row(s.discounted_returns(np.array([1, 0, 4]), 0.5))}.",
        f"A margin of 1 costs {loss:.3f}.",
    ]


def plotting(s):
    level = drawn(s.plot_mean, np.array([2, 10, 3, 6, 4, 6, 10])).lines[-1].get_ydata()[0]
    bars = drawn(s.plot_density, np.array([0, 0.5, 1.5, 4]), np.exp, 2).patches
    fit = (
        drawn(s.plot_fit, np.array([40, 120]), np.array([275, 750]), 5.9, 40).lines[-1].get_xydata()
    )
    X, y = np.array([[0, 0], [2, 3]]), np.array([-1, 1])
    border = drawn(s.plot_boundary, X, y, np.array([1, 2]), -4).lines[-1].get_xydata()
    return [
        f"For 2, 10, 3, 6, 4, 6, 10 that line is at height {level:.3f}.",
        f"Put 0, 0.5, 1.5 and 4 into two bars. Each is {bars[0].get_width():g} wide, and their "
        f"heights are {bars[0].get_height():g} and {bars[1].get_height():g}.",
        "Over areas from 40 to 120, the line with $w = 5.9$ and $b = 40$ runs from "
        f"{row(fit[0])} to {row(fit[-1])}.",
        f"With $w = (1, 2)$ and $b = -4$, it passes through {row(border[0])} and "
        f"{row(border[-1])}.",
    ]


def training(s):
    slopes = [s.fit_ridge(np.array([[0], [2]]), np.array([1, 5]), lam)[0][0] for lam in (0, 1, 3)]
    walk = [s.momentum_descent(lambda p: 2 * p, np.ones(1), 0.1, 0.9, n)[0] for n in (1, 2, 3)]
    truth, scores = np.array([1, 1, 0, 1, 0, 0, 1, 0]), -np.arange(1, 9)
    two, five = (s.precision_recall(truth, scores, -count) for count in (2, 5))
    return [
        f"For the points (0, 1) and (2, 5), least squares has slope {slopes[0]:g}. With "
        rf"$\lambda = 1$ the slope is {slopes[1]:g}, and with $\lambda = 3$ it is {slopes[2]:g}.",
        r"On $L = \theta^2$, from 1, at rate 0.1 and with $\beta = 0.9$, the steps reach "
        f"{walk[0]:g}, {walk[1]:g} and {walk[2]:g}.",
        "have the labels 1, 1, 0, 1, 0, 0, 1, 0. Flagging the first two gives precision "
        f"{two[0]:g} and recall {two[1]:g}. Flagging five gives precision {five[0]:g} and recall "
        f"{five[1]:g}.",
    ]


def network(s):
    start = [[[1.0, 1.0, -0.5], [1.0, 0.5, -1.5]], [[1.0, -0.5, 0.25]]]
    xor = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    first, second = (s.neuron_gradients(neuron, [1, 0.5])[0] for neuron in start[0])
    # With a target of 0, each of the loss's slopes is twice the output times the output's.
    loss, grads = s.network_gradients(start, [[1, 0.5]], [0])
    output = np.sqrt(loss)
    losses = s.train_network(start, *xor, 0.2, 81)[1]
    return [
        f"For the input (1, 0.5), the hidden sums are {np.arctanh(first):g} and "
        f"−{-np.arctanh(second):g}, their tanhs are {first:.3f} and −{-second:.3f}, and the "
        f"output is {output:.3f}.",
        f"so that is $1 - h^2$, or {grads[0][0][0] / (2 * output):.2f}.",
        "is a half everywhere, with a loss of "
        f"{s.train_network([[[1, 1, 1]]], *xor, 0.2, 200)[1][-1]:g}.",
        f"The network above starts with a loss of {losses[0]:.3f}. After 80 steps at rate 0.2, the "
        f"loss is {losses[80]:.4f}.",
    ]


def layers(s):
    half, opposite = (s.gradient_error(np.sum, np.ones(2), np.full(2, c)) for c in (0.5, -1))
    dZ = s.softmax_backward(np.array([0.5, 0.3, 0.2]), np.array([1, 0, 2]))
    rms, layer = (s.normalize(np.array([1, 7]), np.ones(2), centre) for centre in (False, True))
    steps = s.convolve(np.array([[[1, 2, 4, 4]]]), np.array([[[[-1, 1]]]]), 1, 0)
    return [
        f"half its true size gives {half:.3f}, and one with the wrong sign gives {opposite:g}.",
        f"$p = (0.5, 0.3, 0.2)$ and $G = (1, 0, 2)$, you should get {row(dZ)}.",
        f"(1, 7) becomes {row(rms)} under the first, and {row(layer)} under the second.",
        f"(−1, 1) turns the row (1, 2, 4, 4) into its steps, {row(steps.ravel())}.",
        rf"For 50 inputs, $\sigma$ should be {s.initial_spread((50, 1), 0):g}.",
    ]


def checking(s):
    beyond_two = 1 - math.erf(2 / math.sqrt(2))
    return [
        f"For half of a disc and 5,000 points, that is {math.sqrt(0.25 / 5000):.4f}.",
        f"beyond two standard errors about one time in {1 / beyond_two:.0f},",
    ]


def debugging(s):
    return [f"so {math.ceil(math.log2(1000))} looks are enough for 1,000 steps."]


def attention(s):
    output, P = s.attend(np.ones((1, 1)), np.array([[1], [0]]), np.array([[10], [0]]))
    first = s.stream_step(-np.inf, 0, np.zeros(1), np.ones(2), np.ones((2, 1)))
    second = s.stream_step(*first, np.array([3]), np.ones((1, 1)))
    return [
        f"The scores (1, 0) give the weights {row(P[0], 3)}, so the values 10 and 0 average to "
        f"{output[0, 0]:.3f}.",
        f"After the scores 1 and 1, the total is {first[1]:g}. A further score of 3 makes it "
        f"{second[1]:.3f}.",
    ]


def language(s):
    banana, logits = np.array([1, 0, 2, 0, 2, 0]), np.log([0.5, 0.3, 0.2])
    chances = np.array([[0.5, 0.5], [0.25, 0.75], [0.125, 0.875]])
    merged = " ".join(["a", "b", "n", "an"][token] for token in s.merge_pair(banana, 3)[0])
    return [
        f"the chances of a, b and n after it are {row(s.fit_bigram(banana, 3, 1)[0])}.",
        f"The chances 0.5, 0.25 and 0.125 give {s.perplexity(chances, np.zeros(3, int)):g}.",
        r"At $\tau = 0.5$, the probabilities (0.5, 0.3, 0.2) are squared and rescaled, to "
        f"{row(s.next_token_pmf(logits, 0.5, 1), 3)}.",
        f"With $p = 0.7$, (0.5, 0.3, 0.2) becomes {row(s.next_token_pmf(logits, 1, 0.7))}.",
        f"One merge turns b a n a n a into {merged}.",
    ]


def projects(s):
    from tests.support.projects import read

    (birds, species), (images, digits) = read("data/penguins.csv"), read("data/digits.csv")
    return [
        f"| `data/penguins.csv` | {len(birds)} |",
        f"| `data/digits.csv` | {len(images)} | 8 by 8 pixels, from 0 to {images.max():g} | "
        f"{len(set(digits))} digits |",
        f"commonest species gets {100 * np.bincount(species).max() / len(birds):.0f} %",
        f"For 95 % and 300 rows, that is {100 * np.sqrt(0.95 * 0.05 / 300):.1f} percentage points.",
        f"masses have a standard deviation of {birds[:, 3].std():.0f} grams, and their bill depths "
        f"one of {birds[:, 1].std():.0f} millimetres.",
    ]
