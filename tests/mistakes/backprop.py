import math

import numpy as np

from autograder.testing import mistake
from solutions.backprop import (
    cross_entropy,
    dense_backward,
    relu_backward,
    softmax,
    two_layer_forward,
    two_layer_gradients,
)


@mistake("sigmoid")
def mirrored(z):
    """This falls from 1 to 0; the exponent is minus z, so that the curve rises."""
    return 1 / (1 + np.exp(z))


@mistake("sigmoid")
def overflows_on_the_right(z):
    """This breaks down for a large positive z, where e^z overflows; the answer there is 1."""
    return np.exp(z) / (1 + np.exp(z))


@mistake("sigmoid")
def overflows_on_the_left(z):
    """This breaks down for a large negative z, where e^-z overflows; the answer there is 0.
    math.exp raises an error on overflow, where np.exp gives infinity."""
    return np.vectorize(lambda entry: 1 / (1 + math.exp(-entry)))(z)


@mistake("sigmoid")
def missing_brackets(z):
    """This divides by 1 and then adds the exponential; the whole sum is the denominator."""
    return 1 / 1 + np.exp(-z)


@mistake("sigmoid")
def minus_in_the_denominator(z):
    """This subtracts the exponential from 1; the denominator adds them."""
    return 1 / (1 - np.exp(-z))


@mistake("sigmoid")
def numbers_only(z):
    """This works on one number only; use NumPy's exponential, which takes whole arrays."""
    return 1 / (1 + math.exp(-z))


@mistake("sigmoid")
def branches_on_an_array(z):
    """This asks one yes-or-no question of a whole array; choose for each entry separately."""
    return 1 / (1 + np.exp(-z)) if z >= 0 else np.exp(z) / (1 + np.exp(z))


@mistake("sigmoid")
def integer_sigmoid(z):
    """With an integer array the result loses its fractions; keep it in a float array."""
    result = np.empty_like(z)
    result[...] = 1 / (1 + np.exp(-z))
    return result


@mistake("relu_backward")
def passes_at_zero(z, upstream):
    """This lets the gradient through where z is exactly 0; it passes only above 0."""
    return upstream * (z >= 0)


@mistake("relu_backward")
def slope_only(z, upstream):
    """This is ReLU's own slope; the chain rule multiplies it by upstream."""
    return (z > 0).astype(float)


@mistake("relu_backward")
def gates_on_upstream(z, upstream):
    """This looks at the sign of upstream; it is the sign of z that opens the gate."""
    return np.maximum(upstream, 0)


@mistake("relu_backward")
def multiplies_by_relu(z, upstream):
    """This multiplies upstream by ReLU's output; it needs ReLU's slope, which is 0 or 1."""
    return upstream * np.maximum(z, 0)


@mistake("relu_backward")
def forward_pass(z, upstream):
    """This is ReLU itself; going backwards, it is upstream that passes where z is above 0."""
    return np.maximum(z, 0)


@mistake("relu_backward")
def integer_gradient(z, upstream):
    """When z holds integers the gradient loses its fractions; keep it in a float array."""
    return (upstream * (z > 0)).astype(z.dtype)


@mistake("relu_backward")
def writes_into_upstream(z, upstream):
    """This writes zeros into the upstream array that it was given; build a new array."""
    upstream[z <= 0] = 0
    return upstream


@mistake("neuron")
def bias_outside(x, w, b, activation):
    """This adds the bias after the activation; it belongs inside."""
    return activation(w @ x) + b


@mistake("neuron")
def no_activation(x, w, b, activation):
    """This is the weighted sum alone; pass it through the activation."""
    return w @ x + b


@mistake("neuron")
def neuron_without_bias(x, w, b, activation):
    """This leaves out the bias."""
    return activation(w @ x)


@mistake("neuron")
def bias_for_every_input(x, w, b, activation):
    """This adds the bias once for each input; add it once, after the sum."""
    return activation(np.sum(w * x + b))


@mistake("neuron")
def not_summed(x, w, b, activation):
    """This keeps one product for each input; the dot product adds them up into one number."""
    return activation(w * x + b)


@mistake("neuron")
def always_sigmoid(x, w, b, activation):
    """This always applies the sigmoid; call the activation that you are given."""
    return 1 / (1 + np.exp(-(w @ x + b)))


def by_row(weights):
    return weights / weights.sum(axis=1, keepdims=True)


def shifted(Z):
    return Z - Z.max(axis=1, keepdims=True)


@mistake("softmax")
def not_shifted(Z):
    """Large logits overflow; subtract each row's maximum before taking exponentials."""
    return by_row(np.exp(Z))


@mistake("softmax")
def one_shift_for_all_rows(Z):
    """A row far below the others vanishes; shift each row by its own maximum."""
    return by_row(np.exp(Z - Z.max()))


@mistake("softmax")
def by_column(Z):
    """This makes each column add up to 1; each row must."""
    return by_row(np.exp(shifted(Z.T))).T


@mistake("softmax")
def whole_matrix(Z):
    """This makes the whole matrix add up to 1; each row must, on its own."""
    weights = np.exp(Z - Z.max())
    return weights / weights.sum()


@mistake("softmax")
def one_sum_for_all_rows(Z):
    """This divides by the sum over all rows; divide each row by its own sum."""
    weights = np.exp(shifted(Z))
    return weights / weights.sum()


@mistake("softmax")
def sums_do_not_line_up(Z):
    """The row sums are matched to columns; keep them as a column, one sum for each row."""
    weights = np.exp(shifted(Z))
    return weights / weights.sum(axis=1)


@mistake("softmax")
def nothing_lines_up(Z):
    """The rows' maxima and sums are matched to columns; keep both as columns."""
    weights = np.exp(Z - Z.max(axis=1))
    return weights / weights.sum(axis=1)


@mistake("softmax")
def no_exponential(Z):
    """This divides the logits by their sum; take exponentials first."""
    return by_row(Z)


def row_losses(Z, y):
    return np.log(np.exp(shifted(Z)).sum(axis=1)) - shifted(Z)[np.arange(len(Z)), y]


def errors(Z, y):
    return softmax(Z) - np.eye(Z.shape[1])[y]


def true_class(P, y):
    return P[np.arange(len(P)), y]


@mistake("cross_entropy")
def gradient_of_the_sum(Z, y):
    """The loss is a mean but dZ is the gradient of the sum; divide it by N too."""
    return row_losses(Z, y).mean(), errors(Z, y)


@mistake("cross_entropy")
def sums_the_rows(Z, y):
    """This adds up the rows' losses; the loss and its gradient take their mean."""
    return row_losses(Z, y).sum(), errors(Z, y)


@mistake("cross_entropy")
def sums_only_the_loss(Z, y):
    """dZ is right, but the loss adds up the rows; it must be their mean."""
    return row_losses(Z, y).sum(), errors(Z, y) / len(Z)


@mistake("cross_entropy")
def log_of_softmax(Z, y):
    """A tiny probability rounds to 0 before its log is taken; work out the log from the logits."""
    return -np.log(true_class(softmax(Z), y)).mean(), errors(Z, y) / len(Z)


@mistake("cross_entropy")
def floors_the_probability(Z, y):
    """Keeping probabilities away from 0 caps the loss; work out the log from the logits."""
    return -np.log(true_class(softmax(Z), y) + 1e-12).mean(), errors(Z, y) / len(Z)


@mistake("cross_entropy")
def overflowing_loss(Z, y):
    """Large logits overflow; subtract each row's maximum before taking exponentials."""
    loss = np.mean(np.log(np.exp(Z).sum(axis=1)) - true_class(Z, y))
    return loss, errors(Z, y) / len(Z)


@mistake("cross_entropy")
def overflowing_probabilities(Z, y):
    """Extreme logits break this loss; shift each row by its maximum and stay in logarithms."""
    return -np.log(true_class(by_row(np.exp(Z)), y)).mean(), errors(Z, y) / len(Z)


@mistake("cross_entropy")
def no_minus(Z, y):
    """This is the mean log-probability; the loss is its negative."""
    return -row_losses(Z, y).mean(), errors(Z, y) / len(Z)


@mistake("cross_entropy")
def gradient_reversed(Z, y):
    """dZ has the wrong sign; it is the probabilities minus the truth."""
    return row_losses(Z, y).mean(), -errors(Z, y) / len(Z)


@mistake("cross_entropy")
def truth_not_subtracted(Z, y):
    """dZ holds only the probabilities; the true class's entry must have 1 subtracted."""
    return row_losses(Z, y).mean(), softmax(Z) / len(Z)


@mistake("cross_entropy")
def mean_over_entries(Z, y):
    """The loss is averaged over all N times K entries; average over the N rows."""
    return row_losses(Z, y).sum() / Z.size, errors(Z, y) / len(Z)


@mistake("cross_entropy")
def in_bits(Z, y):
    """This loss uses logarithms to base 2; they must be natural."""
    return row_losses(Z, y).mean() / np.log(2), errors(Z, y) / len(Z)


@mistake("dense_forward")
def layer_without_bias(X, W, b):
    """This leaves out the bias."""
    return X @ W


@mistake("dense_forward")
def transposed_weights(X, W, b):
    """This transposes W; here it already has one row for each input."""
    return X @ W.T + b


@mistake("dense_forward")
def weights_first(X, W, b):
    """This multiplies W by X; with examples in rows, X comes first."""
    return W @ X + b


@mistake("dense_forward")
def entry_by_entry(X, W, b):
    """This multiplies entry by entry; a layer needs the matrix product."""
    return X * W + b


@mistake("dense_forward")
def bias_down_the_rows(X, W, b):
    """This gives each example one entry of b; each output column has its own."""
    return X @ W + b[:, None]


@mistake("dense_forward")
def with_relu(X, W, b):
    """This applies ReLU; a dense layer has no activation of its own."""
    return np.maximum(X @ W + b, 0)


@mistake("dense_forward")
def adds_bias_in_place(X, W, b):
    """This fails when integer arrays meet floats, as adding in place does; build a float array."""
    output = X @ W
    output += b
    return output


@mistake("dense_backward")
def averages_both(X, W, upstream):
    """This divides dW and db by N; upstream already holds any such factor."""
    return upstream @ W.T, X.T @ upstream / len(X), upstream.mean(axis=0)


@mistake("dense_backward")
def averages_the_bias(X, W, upstream):
    """db averages the rows of upstream; every row uses the bias, so add them up."""
    return upstream @ W.T, X.T @ upstream, upstream.mean(axis=0)


@mistake("dense_backward")
def bias_along_rows(X, W, upstream):
    """db has one entry for each example; add over the examples, leaving one for each output."""
    return upstream @ W.T, X.T @ upstream, upstream.sum(axis=1)


@mistake("dense_backward")
def one_bias_gradient(X, W, upstream):
    """db adds up the whole of upstream; each output column has a sum of its own."""
    return upstream @ W.T, X.T @ upstream, upstream.sum()


@mistake("dense_backward")
def bias_not_summed(X, W, upstream):
    """db is upstream itself; all the examples share the bias, so add up their rows."""
    return upstream @ W.T, X.T @ upstream, upstream


@mistake("dense_backward")
def bias_as_a_row(X, W, upstream):
    """db has shape (1, H); it must have the bias's shape, (H,)."""
    return upstream @ W.T, X.T @ upstream, upstream.sum(axis=0, keepdims=True)


@mistake("dense_backward")
def weight_gradient_transposed(X, W, upstream):
    """dW is transposed; like W, it has one row for each input."""
    return upstream @ W.T, upstream.T @ X, upstream.sum(axis=0)


@mistake("dense_backward")
def back_without_transpose(X, W, upstream):
    """dX uses W as it stands; going from outputs back to inputs needs its transpose."""
    return upstream @ W, X.T @ upstream, upstream.sum(axis=0)


@mistake("dense_backward")
def accumulates_in_integers(X, W, upstream):
    """This fails when integer arrays meet floats, as adding in place does; build a float array."""
    dW = np.zeros_like(W)
    dW += X.T @ upstream
    return upstream @ W.T, dW, upstream.sum(axis=0)


def relu(z):
    return np.maximum(z, 0)


def first(X, params):
    return X @ params["W1"] + params["b1"]


def second(hidden, params):
    return hidden @ params["W2"] + params["b2"]


@mistake("two_layer_forward")
def no_relu(X, params):
    """There is no ReLU between the layers, so the network is merely linear."""
    return second(first(X, params), params)


@mistake("two_layer_forward")
def relu_on_logits(X, params):
    """This applies ReLU to the logits too; the second layer has no activation."""
    return relu(second(relu(first(X, params)), params))


@mistake("two_layer_forward")
def relu_only_on_logits(X, params):
    """This applies ReLU after the second layer; it belongs between the two."""
    return relu(second(first(X, params), params))


@mistake("two_layer_forward")
def returns_probabilities(X, params):
    """These are probabilities; return the logits, from before any softmax."""
    return softmax(second(relu(first(X, params)), params))


@mistake("two_layer_forward")
def bias_after_relu(X, params):
    """This adds b1 after ReLU; the bias is part of the dense layer, and comes first."""
    return second(relu(X @ params["W1"]) + params["b1"], params)


@mistake("two_layer_forward")
def no_second_bias(X, params):
    """This leaves out b2."""
    return relu(first(X, params)) @ params["W2"]


@mistake("two_layer_forward")
def sigmoid_between(X, params):
    """This puts a sigmoid between the layers; the network uses ReLU."""
    return second(1 / (1 + np.exp(-first(X, params))), params)


@mistake("two_layer_forward")
def first_bias_in_place(X, params):
    """This fails when integer arrays meet floats, as adding in place does; build a float array."""
    z = X @ params["W1"]
    z += params["b1"]
    return second(relu(z), params)


def backward(X, y, params, gate=relu_backward, seen=relu, output=lambda logits: logits):
    z = first(X, params)
    loss, dlogits = cross_entropy(output(second(relu(z), params)), y)
    dhidden, dW2, db2 = dense_backward(seen(z), params["W2"], dlogits)
    _, dW1, db1 = dense_backward(X, params["W1"], gate(z, dhidden))
    return loss, {"W1": dW1, "b1": db1, "W2": dW2, "b2": db2}


def rescaled(answer, factor, names):
    loss, gradients = answer
    return loss, gradients | {name: factor * gradients[name] for name in names}


@mistake("two_layer_gradients")
def skips_the_gate(X, y, params):
    """The gradient passes through hidden units that were off; ReLU must block it there."""
    return backward(X, y, params, gate=lambda z, upstream: upstream)


@mistake("two_layer_gradients")
def gate_sees_the_gradient(X, y, params):
    """This gates by the gradient's sign; ReLU gates by the sign of its forward input."""
    return backward(X, y, params, gate=lambda z, upstream: relu(upstream))


@mistake("two_layer_gradients")
def gate_arguments_swapped(X, y, params):
    """ReLU's input and the upstream gradient have changed places on the way back."""
    return backward(X, y, params, gate=lambda z, upstream: relu_backward(upstream, z))


@mistake("two_layer_gradients")
def gate_scales_by_output(X, y, params):
    """This multiplies the gradient by ReLU's output; it needs ReLU's slope, 0 or 1."""
    return backward(X, y, params, gate=lambda z, upstream: upstream * relu(z))


@mistake("two_layer_gradients")
def second_layer_sees_z(X, y, params):
    """W2's gradient uses the values from before ReLU; that layer's input is from after it."""
    return backward(X, y, params, seen=lambda z: z)


@mistake("two_layer_gradients")
def softmax_twice(X, y, params):
    """Softmax is applied twice; cross_entropy takes the logits themselves."""
    return backward(X, y, params, output=softmax)


@mistake("two_layer_gradients")
def divides_by_n_again(X, y, params):
    """The gradients are divided by N twice; the gradient of the mean already holds that factor."""
    return rescaled(backward(X, y, params), 1 / len(X), params)


@mistake("two_layer_gradients")
def never_divides_by_n(X, y, params):
    """These are the gradients of the summed loss; the loss is a mean over the rows."""
    return rescaled(backward(X, y, params), len(X), params)


@mistake("two_layer_gradients")
def averages_bias_gradients(X, y, params):
    """The biases' gradients are N times too small; add up their rows, and do not average."""
    return rescaled(backward(X, y, params), 1 / len(X), ["b1", "b2"])


@mistake("two_layer_gradients")
def logits_not_shifted(X, y, params):
    """This is right for small logits but not for large ones; shift each row by its maximum."""
    loss = -np.log(true_class(by_row(np.exp(two_layer_forward(X, params))), y)).mean()
    return loss, backward(X, y, params)[1]


def descend(X, y, params, rate, steps, names=("W1", "b1", "W2", "b2")):
    losses = []
    for _ in range(steps):
        loss, gradients = two_layer_gradients(X, y, params)
        losses.append(loss)
        params = params | {name: params[name] - rate * gradients[name] for name in names}
    return params, np.array(losses)


@mistake("train_two_layer")
def climbs(X, y, params, rate, steps):
    """This adds the gradient, which raises the loss; descent subtracts it."""
    return descend(X, y, params, -rate, steps)


@mistake("train_two_layer")
def loss_after_the_step(X, y, params, rate, steps):
    """Each loss is from after its step; record it before the parameters move."""
    return descend(X, y, params, rate, steps)[0], descend(X, y, params, rate, steps + 1)[1][1:]


@mistake("train_two_layer")
def one_loss_too_many(X, y, params, rate, steps):
    """There is an extra loss from after the last step; each step records exactly one."""
    return descend(X, y, params, rate, steps)[0], descend(X, y, params, rate, steps + 1)[1]


@mistake("train_two_layer")
def biases_stay(X, y, params, rate, steps):
    """Only the weights move; the biases are trained too."""
    return descend(X, y, params, rate, steps, ["W1", "W2"])


@mistake("train_two_layer")
def ignores_the_rate(X, y, params, rate, steps):
    """This subtracts the whole gradient; multiply it by the rate."""
    return descend(X, y, params, 1, steps)


@mistake("train_two_layer")
def stale_gradient(X, y, params, rate, steps):
    """Every step uses the first gradient; find it afresh at the current parameters."""
    trained, losses = descend(X, y, params, rate * steps, 1)
    return trained, np.repeat(losses, steps)


@mistake("train_two_layer")
def restarts(X, y, params, rate, steps):
    """Every step starts from the original parameters; each must continue from the last."""
    trained, losses = descend(X, y, params, rate, min(steps, 1))
    return trained, np.repeat(losses, steps)


@mistake("train_two_layer")
def returns_the_start(X, y, params, rate, steps):
    """The losses are right, but this returns the original parameters, not the trained ones."""
    return params, descend(X, y, params, rate, steps)[1]


@mistake("train_two_layer")
def updates_in_place(X, y, params, rate, steps):
    """Integer parameters cannot be updated in place; build new float arrays."""
    params, losses = {name: value.copy() for name, value in params.items()}, []
    for _ in range(steps):
        loss, gradients = two_layer_gradients(X, y, params)
        losses.append(loss)
        for name in params:
            params[name] -= rate * gradients[name]
    return params, np.array(losses)


@mistake("train_two_layer")
def shares_the_arrays(X, y, params, rate, steps):
    """This changes the arrays in params, which even a copied dict shares; build new arrays."""
    params, losses = dict(params), []
    for _ in range(steps):
        loss, gradients = two_layer_gradients(X, y, params)
        losses.append(loss)
        for name in params:
            params[name] -= rate * gradients[name]
    return params, np.array(losses)


@mistake("train_two_layer")
def writes_into_params(X, y, params, rate, steps):
    """This stores the new arrays in the dict that it was given; build a new dict."""
    trained, losses = descend(X, y, params, rate, steps)
    params.update(trained)
    return params, losses


@mistake("train_two_layer")
def second_layer_moves_first(X, y, params, rate, steps):
    """The first layer's gradient uses the new W2; find all four gradients before any update."""
    losses = []
    for _ in range(steps):
        z = first(X, params)
        dlogits = cross_entropy(second(relu(z), params), y)[1]
        params, [loss] = descend(X, y, params, rate, 1, ["W2", "b2"])
        dz = relu_backward(z, dlogits @ params["W2"].T)
        params["W1"] = params["W1"] - rate * X.T @ dz
        params["b1"] = params["b1"] - rate * dz.sum(axis=0)
        losses.append(loss)
    return params, np.array(losses)


def through(X, layers, active):
    for index, (W, b) in enumerate(layers):
        X = relu(X @ W + b) if active(index) else X @ W + b
    return X


@mistake("mlp_forward")
def relu_after_every_layer(X, layers):
    """This applies ReLU after the last layer too; the last has no activation."""
    return through(X, layers, lambda index: True)


@mistake("mlp_forward")
def relu_nowhere(X, layers):
    """There is no ReLU between the layers, so the network is merely linear."""
    return through(X, layers, lambda index: False)


@mistake("mlp_forward")
def relu_only_at_the_end(X, layers):
    """ReLU comes only after the last layer; it belongs after all the others instead."""
    return through(X, layers, lambda index: index == len(layers) - 1)


@mistake("mlp_forward")
def relu_stops_early(X, layers):
    """ReLU is missing after the last layer but one; only the very last goes without."""
    return through(X, layers, lambda index: index < len(layers) - 2)


@mistake("mlp_forward")
def relu_on_the_input(X, layers):
    """This applies ReLU to X itself; it comes only between layers."""
    return through(relu(X), layers, lambda index: index < len(layers) - 1)


@mistake("mlp_forward")
def drops_the_last_layer(X, layers):
    """The last layer is never applied; it goes without ReLU, but it still counts."""
    return through(X, layers[:-1], lambda index: True)


@mistake("mlp_forward")
def every_layer_sees_the_input(X, layers):
    """The last layer is given X; each layer takes the output of the one before."""
    return through(X, layers[-1:], lambda index: False)


@mistake("mlp_forward")
def exactly_two_layers(X, layers):
    """This handles exactly two layers; the list may have any length from one up."""
    (W1, b1), (W2, b2) = layers
    return two_layer_forward(X, {"W1": W1, "b1": b1, "W2": W2, "b2": b2})


@mistake("mlp_forward")
def biases_in_place(X, layers):
    """This fails when integer arrays meet floats, as adding in place does; build a float array."""
    for index, (W, b) in enumerate(layers):
        X = (relu(X) if index else X) @ W
        X += b
    return X
