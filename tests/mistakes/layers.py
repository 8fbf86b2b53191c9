import numpy as np

from autograder.testing import mistake
from solutions.layers import (
    bilinear_backward,
    convolve,
    dropout,
    gradient_error,
    initial_spread,
    matmul_backward,
    normalize,
    normalize_backward,
    unbroadcast,
)

# A mistake takes its exercise's name, so it reaches the solution by another.
right_error = gradient_error
right_unbroadcast = unbroadcast
right_matmul = matmul_backward
right_bilinear = bilinear_backward
right_normalize = normalize
right_backward = normalize_backward
right_dropout = dropout
right_convolve = convolve
right_spread = initial_spread


def along(X):
    return X.mean(axis=-1, keepdims=True)


# gradient_error


def measure(f, x, h, back=1, width=2, kind=float):
    slopes = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        up, down = x.astype(kind), x.astype(kind)
        up[index] += h
        down[index] -= back * h
        slopes[index] = (f(up) - f(down)) / (width * h)
    return slopes


def relative(measured, claimed):
    size = np.linalg.norm(measured) + np.linalg.norm(claimed)
    return np.linalg.norm(measured - claimed) / size if size else 0


@mistake("gradient_error")
def absolute_error(f, x, claimed, h=1e-5):
    """This is the plain distance between the gradients; divide it by the sum of their lengths."""
    return np.linalg.norm(measure(f, x, h) - claimed)


@mistake("gradient_error")
def divides_by_h(f, x, claimed, h=1e-5):
    """The measured slopes are twice too large: the two points are 2h apart."""
    return relative(measure(f, x, h, width=1), claimed)


@mistake("gradient_error")
def one_sided(f, x, claimed, h=1e-5):
    """This is a forward difference; a central one moves the entry both ways."""
    return relative(measure(f, x, h, back=0, width=1), claimed)


@mistake("gradient_error")
def nudges_integers(f, x, claimed, h=1e-5):
    """This goes wrong when x holds integers, whose copies cannot hold a nudge. Use floats."""
    return relative(measure(f, x, h, kind=x.dtype), claimed)


@mistake("gradient_error")
def zero_over_zero(f, x, claimed, h=1e-5):
    """When both gradients are all zeros, this divides 0 by 0; the answer there is 0."""
    measured = measure(f, x, h)
    return np.linalg.norm(measured - claimed) / (np.linalg.norm(measured) + np.linalg.norm(claimed))


@mistake("gradient_error")
def padded_denominator(f, x, claimed, h=1e-5):
    """Tiny gradients get too small an error. Treat only a denominator of exactly 0 specially, and
    add nothing to it."""
    measured = measure(f, x, h)
    size = np.linalg.norm(measured) + np.linalg.norm(claimed)
    return np.linalg.norm(measured - claimed) / (size + 1e-8)


# unbroadcast


@mistake("unbroadcast")
def averages_the_copies(upstream, shape):
    """This averages over the copies. Each copy moves the loss, so their slopes add."""
    return right_unbroadcast(upstream, shape) * np.prod(shape) / upstream.size


@mistake("unbroadcast")
def only_added_axes(upstream, shape):
    """This undoes the axes added in front, but not those that were stretched from length 1."""
    return upstream.sum(axis=tuple(range(upstream.ndim - len(shape))))


@mistake("unbroadcast")
def loses_stretched_axes(upstream, shape):
    """The sums are right, but the axes of length 1 are lost; keepdims keeps them."""
    return np.squeeze(right_unbroadcast(upstream, shape))


@mistake("unbroadcast")
def one_added_axis(upstream, shape):
    """This copes with one added axis, but broadcasting may add several in front."""
    if upstream.ndim > len(shape) + 1:
        return upstream.sum(axis=0)
    return right_unbroadcast(upstream, shape)


# matmul_backward


@mistake("matmul_backward")
def not_summed_over_the_stack(A, B, upstream):
    """A factor that served a whole stack gets a stack of gradients; sum them to its own shape."""
    return upstream @ B.mT, A.mT @ upstream


@mistake("matmul_backward")
def reverses_every_axis(A, B, upstream):
    """This works for plain matrices only: .T reverses all of a stack's axes, where .mT swaps the
    last two."""
    return unbroadcast(upstream @ B.T, A.shape), unbroadcast(A.T @ upstream, B.shape)


@mistake("matmul_backward")
def averaged_over_the_stack(A, B, upstream):
    """A shared factor's gradient is averaged over the stack; it should be the sum."""
    count = upstream[..., 0, 0].size
    return [part * part[..., 0, 0].size / count for part in right_matmul(A, B, upstream)]


@mistake("matmul_backward")
def stretched_stack_kept(A, B, upstream):
    """A leading axis of length 1 is broadcast too, and its gradient must be summed back to 1."""
    dA, dB = upstream @ B.mT, A.mT @ upstream
    return dA.sum(axis=tuple(range(dA.ndim - A.ndim))), dB.sum(axis=tuple(range(dB.ndim - B.ndim)))


# softmax_backward


@mistake("softmax_backward")
def diagonal_only(P, upstream):
    """This has only each logit's effect on its own probability; it changes the whole row."""
    return P * (1 - P) * upstream


@mistake("softmax_backward")
def unweighted_mean(P, upstream):
    """This takes off the plain mean of upstream; the mean must be weighted by P."""
    return P * (upstream - along(upstream))


@mistake("softmax_backward")
def one_sum_for_all_rows(P, upstream):
    """This sums over the whole array; each row has a softmax, and so a sum, of its own."""
    return P * (upstream - np.sum(P * upstream))


@mistake("softmax_backward")
def softmax_taken_again(P, upstream):
    """This takes the softmax of P, which already holds the probabilities."""
    P = np.exp(P) / np.exp(P).sum(axis=-1, keepdims=True)
    return P * (upstream - np.sum(P * upstream, axis=-1, keepdims=True))


@mistake("softmax_backward")
def second_axis(P, upstream):
    """This sums along axis 1, which is the last only in a matrix; use axis -1."""
    return P * (upstream - np.sum(P * upstream, axis=min(1, P.ndim - 1), keepdims=True))


# bilinear_backward


@mistake("bilinear_backward")
def weights_transposed(X, W, Y, upstream):
    """dW has its last two axes swapped: i belongs to X, and j to Y."""
    dX, dW, dY = right_bilinear(X, W, Y, upstream)
    return dX, dW.mT, dY


@mistake("bilinear_backward")
def weights_averaged(X, W, Y, upstream):
    """dW is a mean over the examples. It should be their sum: any 1/N is already in upstream."""
    dX, dW, dY = right_bilinear(X, W, Y, upstream)
    return dX, dW / len(X), dY


@mistake("bilinear_backward")
def upstream_left_out(X, W, Y, upstream):
    """These are the gradients of the sum of Z; each output must be weighted by upstream."""
    return right_bilinear(X, W, Y, np.ones(upstream.shape))


# normalize


@mistake("normalize")
def eps_after_the_root(X, gain, centre, eps=1e-5):
    """eps is added after the square root; it belongs under it."""
    X = X - along(X) if centre else X
    return gain * X / (np.sqrt(along(X**2)) + eps)


@mistake("normalize")
def divides_by_length(X, gain, centre, eps=1e-5):
    """This uses the sum of the squares; the divisor comes from their mean."""
    X = X - along(X) if centre else X
    return gain * X / np.sqrt(np.sum(X**2, axis=-1, keepdims=True) + eps)


@mistake("normalize")
def size_before_centring(X, gain, centre, eps=1e-5):
    """With centring, the mean square must be taken after the mean is subtracted."""
    return gain * (X - along(X) if centre else X) / np.sqrt(along(X**2) + eps)


@mistake("normalize")
def variance_without_centring(X, gain, centre, eps=1e-5):
    """Without centring, this still divides by the standard deviation; use the root mean square."""
    return gain * (X - along(X) if centre else X) / np.sqrt(X.var(axis=-1, keepdims=True) + eps)


@mistake("normalize")
def across_the_examples(X, gain, centre, eps=1e-5):
    """This normalises along the first axis, across the examples; each vector along the last axis
    is treated on its own."""
    return gain * right_normalize(X.T, 1, centre, eps).T


# normalize_backward


@mistake("normalize_backward")
def size_held_constant(X, gain, centre, upstream, eps=1e-5):
    """dX treats the divisor as a constant, but every entry also acts through it."""
    dX = upstream * gain / np.sqrt(along((X - along(X) if centre else X) ** 2) + eps)
    return dX - along(dX) if centre else dX, right_backward(X, gain, centre, upstream, eps)[1]


@mistake("normalize_backward")
def mean_held_constant(X, gain, centre, upstream, eps=1e-5):
    """With centring, dX stops at the centred vector; go back through the subtraction too."""
    return right_backward(X - along(X) if centre else X, gain, False, upstream, eps)


@mistake("normalize_backward")
def gain_left_out(X, gain, centre, upstream, eps=1e-5):
    """dX leaves out the gain, which multiplies upstream before anything else."""
    return right_backward(X, np.ones(len(gain)), centre, upstream, eps)


@mistake("normalize_backward")
def gain_applied_last(X, gain, centre, upstream, eps=1e-5):
    """dX is multiplied by the gain at the end. The gain acted last, so it is undone first."""
    dX, dgain = right_backward(X, np.ones(len(gain)), centre, upstream, eps)
    return dX * gain, dgain


@mistake("normalize_backward")
def gain_summed_over_one_axis(X, gain, centre, upstream, eps=1e-5):
    """dgain is summed over the first axis only; the gain is shared along every leading axis."""
    terms = upstream * normalize(X, 1, centre, eps)
    return right_backward(X, gain, centre, upstream, eps)[0], terms.sum(axis=0)


# dropout


@mistake("dropout")
def not_scaled(X, rate, training, rng):
    """The kept entries are not scaled up, so the expected value falls."""
    return X * (rng.random(X.shape) >= rate) if training else X


@mistake("dropout")
def keeps_at_the_rate(X, rate, training, rng):
    """This keeps entries with probability `rate`, which is the probability of dropping one."""
    return X * (rng.random(X.shape) < rate) / (1 - rate) if training else X


@mistake("dropout")
def always_on(X, rate, training, rng):
    """This drops entries even when `training` is false."""
    return right_dropout(X, rate, True, rng)


@mistake("dropout")
def one_mask_for_all_rows(X, rate, training, rng):
    """Every row loses the same entries; draw one number for each entry of X."""
    return X * right_dropout(np.ones(X.shape[-1]), rate, training, rng)


@mistake("dropout")
def drops_a_fixed_number(X, rate, training, rng):
    """This always drops the same number of entries, so they are not independent. Decide for each
    on its own."""
    kept = rng.permutation(X.size).reshape(X.shape) >= round(rate * X.size)
    return X * kept / (1 - rate) if training else X


# convolve


@mistake("convolve")
def flips_the_kernel(image, kernels, stride, padding):
    """This flips the kernel, as signal processing does; a network's layer does not."""
    return right_convolve(image, kernels[..., ::-1, ::-1], stride, padding)


@mistake("convolve")
def misses_the_last_window(image, kernels, stride, padding):
    """The last row and column are missing: a window that ends exactly at the edge still fits."""
    return right_convolve(image, kernels, stride, padding)[:, :-1, :-1]


@mistake("convolve")
def stride_only_in_the_shape(image, kernels, stride, padding):
    """The shape is right, but the windows move by 1; each corner is its index times the stride."""
    _, rows, columns = right_convolve(image, kernels, stride, padding).shape
    return right_convolve(image, kernels, 1, padding)[:, :rows, :columns]


@mistake("convolve")
def pads_two_sides(image, kernels, stride, padding):
    """This pads only below and to the right; the zeros go on all four sides."""
    return right_convolve(np.pad(image, [(0, 0), (0, padding), (0, padding)]), kernels, stride, 0)


@mistake("convolve")
def output_of_the_images_type(image, kernels, stride, padding):
    """With an image of integers, the results lose their fractions. Make the output of floats."""
    return right_convolve(image, kernels, stride, padding).astype(image.dtype)


# initial_spread


@mistake("initial_spread")
def returns_the_variance(shape, slope):
    """This is the variance; the standard deviation is its square root."""
    return right_spread(shape, slope) ** 2


@mistake("initial_spread")
def counts_the_outputs(shape, slope):
    """For a dense layer this counts the outputs. Each sum has one term for each input, D."""
    return right_spread(shape[::-1] if len(shape) == 2 else shape, slope)


@mistake("initial_spread")
def slope_not_squared(shape, slope):
    """A negative number is multiplied by the slope, so its square is multiplied by slope^2."""
    return right_spread(shape, slope**0.5)


@mistake("initial_spread")
def counts_only_channels(shape, slope):
    """For kernels this counts only the channels; a sum has a term for every pixel of each."""
    return right_spread(shape if len(shape) == 2 else (shape[1], 1), slope)


@mistake("initial_spread")
def assumes_square_kernels(shape, slope):
    """This takes the kernels to be square, but their height and width may differ."""
    return right_spread(shape if len(shape) == 2 else (*shape[:3], shape[2]), slope)
