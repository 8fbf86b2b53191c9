import math

from autograder.testing import mistake
from solutions.network import Value, network_gradients


def each(function, nested):
    return [each(function, part) for part in nested] if type(nested) is list else function(nested)


def products(weights, x):
    return sum(weight * entry for weight, entry in zip(weights, x))


def total(neuron, x):
    return products(neuron, x) + neuron[-1]


def differentiate(formula, parameters):
    values = each(Value, parameters)
    (result := formula(values)).backward()
    return result.data, each(lambda value: value.grad, values)


# neuron_gradients


@mistake("neuron_gradients")
def no_bias(neuron, x):
    """The bias is left out of the sum; it is the neuron's last entry."""
    return differentiate(lambda values: products(values, x).tanh(), neuron)


@mistake("neuron_gradients")
def bias_first(neuron, x):
    """This takes the first entry as the bias; the bias is the last."""
    return differentiate(lambda values: (values[0] + products(values[1:], x)).tanh(), neuron)


@mistake("neuron_gradients")
def no_tanh(neuron, x):
    """This is the weighted sum itself; the output is its tanh."""
    return differentiate(lambda values: total(values, x), neuron)


@mistake("neuron_gradients")
def backward_from_the_sum(neuron, x):
    """These are the derivatives of the weighted sum; call backward() on its tanh."""
    return math.tanh(total(neuron, x)), [*x, 1]


@mistake("neuron_gradients")
def neuron_without_grads(neuron, x):
    """The output is right, but every grad is 0. Call backward() before you read them, and
    calculate with the Values themselves, not with their data."""
    return math.tanh(total(neuron, x)), [0.0] * len(neuron)


@mistake("neuron_gradients")
def output_is_a_value(neuron, x):
    """The output is still a Value; return its data."""
    output, grads = differentiate(lambda values: total(values, x).tanh(), neuron)
    return Value(output), grads


@mistake("neuron_gradients")
def bias_has_no_grad(neuron, x):
    """The grads stop at the weights; the bias's comes after them."""
    output, grads = differentiate(lambda values: total(values, x).tanh(), neuron)
    return output, grads[:-1]


# network_gradients


def through(layers, x, activation=Value.tanh):
    for layer in layers:
        x = [activation(total(neuron, x)) for neuron in layer]
    return x


def predict(layers, x, activation=Value.tanh, hidden=slice(None)):
    return total(layers[-1][0], through(layers[:-1][hidden], x, activation))


def with_loss(network, X, y, output=predict, scale=1):
    def loss(layers):
        return sum((output(layers, X[i]) - y[i]) ** 2 for i in range(len(y))) * scale / len(y)

    return differentiate(loss, network)


@mistake("network_gradients")
def squashes_the_output(network, X, y):
    """The last layer has a tanh too; its weighted sum is the output as it stands."""
    return with_loss(network, X, y, lambda layers, x: through(layers, x)[0])


@mistake("network_gradients")
def never_squashes(network, X, y):
    """The hidden layers have no tanh, so the whole network is linear."""
    return with_loss(network, X, y, lambda layers, x: predict(layers, x, lambda z: z))


@mistake("network_gradients")
def every_layer_sees_x(network, X, y):
    """The last layer gets the example itself; each layer takes the outputs of the one before."""
    return with_loss(network, X, y, lambda layers, x: predict(layers, x, hidden=slice(0)))


@mistake("network_gradients")
def tanh_of_the_data(network, X, y):
    """The loss is right, but no derivative reaches the hidden layers. Hand Values from layer to
    layer: a plain number, such as neuron_gradients returns, forgets where it came from."""
    return with_loss(network, X, y, lambda layers, x: predict(layers, x, lambda z: z.tanh().data))


@mistake("network_gradients")
def one_hidden_layer_only(network, X, y):
    """This skips every hidden layer after the first; a network may have any number."""
    return with_loss(network, X, y, lambda layers, x: predict(layers, x, hidden=slice(1)))


@mistake("network_gradients")
def summed(network, X, y):
    """This is the sum of the squared errors; their mean is wanted."""
    return with_loss(network, X, y, scale=len(y))


@mistake("network_gradients")
def halved(network, X, y):
    """This has a factor of 1/2, which some books use but this exercise does not."""
    return with_loss(network, X, y, scale=0.5)


@mistake("network_gradients")
def divides_after_backward(network, X, y):
    """The loss is a mean, but the grads are those of the sum; divide before you call backward()."""
    return with_loss(network, X, y)[0], with_loss(network, X, y, scale=len(y))[1]


@mistake("network_gradients")
def wraps_for_each_example(network, X, y):
    """The grads come from the last example alone. Wrap the parameters once, so that all the
    examples share the same Values."""
    return with_loss(network, X, y)[0], with_loss(network, X[-1:], y[-1:], scale=1 / len(y))[1]


@mistake("network_gradients")
def network_without_grads(network, X, y):
    """The loss is right, but every grad is 0. Call backward() before you read them, and keep the
    whole calculation in Values, without taking their data out."""
    return with_loss(network, X, y)[0], each(lambda number: 0.0, network)


@mistake("network_gradients")
def loss_is_a_value(network, X, y):
    """The loss is still a Value; return its data."""
    loss, grads = with_loss(network, X, y)
    return Value(loss), grads


# train_network


def descend(start, X, y, rate, steps, moving=slice(None), layers=slice(None), stale=False):
    now, history = each(float, start), []
    for _ in range(steps):
        loss, grads = network_gradients(start if stale else now, X, y)
        history.append(loss)
        for neuron, slopes in zip(sum(now[layers], []), sum(grads[layers], [])):
            for i in range(len(neuron))[moving]:
                neuron[i] -= rate * slopes[i]
    return now, history


@mistake("train_network")
def climbs(start, X, y, rate, steps):
    """This climbs the loss: the gradient points uphill, so step against it."""
    return descend(start, X, y, -rate, steps)


@mistake("train_network")
def never_moves(start, X, y, rate, steps):
    """The parameters never move. Assigning to a loop's variable does not change its list; build
    the new lists, and carry them into the next step."""
    return descend(start, X, y, 0, steps)


@mistake("train_network")
def gradients_at_the_start(start, X, y, rate, steps):
    """Every step uses the loss and the grads of `start`; find them afresh for each new network."""
    return descend(start, X, y, rate, steps, stale=True)


@mistake("train_network")
def biases_stay(start, X, y, rate, steps):
    """The biases never move; they are parameters too."""
    return descend(start, X, y, rate, steps, moving=slice(-1))


@mistake("train_network")
def last_layer_only(start, X, y, rate, steps):
    """Only the last layer moves; every layer's parameters must take the step."""
    return descend(start, X, y, rate, steps, layers=slice(-1, None))


@mistake("train_network")
def losses_after_the_step(start, X, y, rate, steps):
    """Each loss is from after its step; the first should be the loss of `start`."""
    return descend(start, X, y, rate, steps)[0], descend(start, X, y, rate, steps + 1)[1][1:]


@mistake("train_network")
def needs_a_step(start, X, y, rate, steps):
    """This fails for 0 steps, where the answer is `start` and no losses."""
    return descend(start, X, y, rate, max(steps, 1))


@mistake("train_network")
def trains_start_itself(start, X, y, rate, steps):
    """This changes the caller's lists. A copy of the outer list still shares the inner ones, so
    build new lists at every level."""
    trained, history = descend(start, X, y, rate, steps)
    for layer, new in zip(start, trained):
        layer[:] = new
    return start, history
