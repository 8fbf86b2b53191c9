import math

from autograder.testing import mistake
from solutions.network import Value, network_loss, network_output, weighted_sum


def products(weights, x):
    return sum(weight * entry for weight, entry in zip(weights, x))


def number(entry):
    return getattr(entry, "data", entry)


# weighted_sum


@mistake("weighted_sum")
def no_bias(neuron, x):
    """The bias is left out; it is the neuron's last entry."""
    return products(neuron, x)


@mistake("weighted_sum")
def bias_first(neuron, x):
    """This takes the first entry as the bias; the bias is the last."""
    return neuron[0] + products(neuron[1:], x)


@mistake("weighted_sum")
def bias_for_each_input(neuron, x):
    """The bias is added once for each input; add it only once."""
    return products(neuron, x) + len(x) * neuron[-1]


@mistake("weighted_sum")
def already_squashed(neuron, x):
    """This applies tanh; the sum itself is wanted, since the last layer has no activation."""
    return (products(neuron, x) + neuron[-1]).tanh()


@mistake("weighted_sum")
def plain_sum(neuron, x):
    """This returns a plain number; calculate with the Values themselves, not with their data."""
    return products(map(number, neuron), map(number, x)) + neuron[-1].data


@mistake("weighted_sum")
def sum_in_a_new_value(neuron, x):
    """The data is right, but no derivative reaches the parameters. A Value made from .data
    forgets where it came from."""
    return Value((products(neuron, x) + neuron[-1]).data)


@mistake("weighted_sum")
def unwraps_the_inputs(neuron, x):
    """No derivative reaches an input that is a Value; multiply by it, not by its data."""
    return products(neuron, map(number, x)) + neuron[-1]


# network_output


def through(layers, x, activation=Value.tanh):
    for layer in layers:
        x = [activation(weighted_sum(neuron, x)) for neuron in layer]
    return x


def finish(network, x):
    return weighted_sum(network[-1][0], x)


@mistake("network_output")
def squashes_the_output(network, x):
    """The last layer has a tanh too; its weighted sum is the output as it stands."""
    return through(network, x)[0]


@mistake("network_output")
def never_squashes(network, x):
    """The hidden layers have no tanh, so the whole network is linear."""
    return through(network, x, lambda z: z)[0]


@mistake("network_output")
def uses_relu(network, x):
    """The hidden layers use relu; this network uses tanh."""
    return finish(network, through(network[:-1], x, Value.relu))


@mistake("network_output")
def output_in_a_list(network, x):
    """This returns a list; take the last layer's only Value out of it."""
    return [finish(network, through(network[:-1], x))]


@mistake("network_output")
def every_layer_sees_x(network, x):
    """The last layer is given x itself; each layer takes the outputs of the one before."""
    return finish(network, x)


@mistake("network_output")
def tanh_of_the_data(network, x):
    """The data is right, but no derivative reaches the hidden layers. Use Value's own tanh, and
    hand the Values on, not their data."""
    return finish(network, through(network[:-1], x, lambda z: math.tanh(z.data)))


@mistake("network_output")
def one_hidden_layer_only(network, x):
    """This skips every hidden layer after the first; a network may have any number."""
    return finish(network, through(network[:-1][:1], x))


# network_loss


def misses(network, X, y):
    return [network_output(network, X[i]) - y[i] for i in range(len(y))]


@mistake("network_loss")
def summed(network, X, y):
    """This is the sum of the squared errors; their mean is wanted."""
    return sum(miss * miss for miss in misses(network, X, y))


@mistake("network_loss")
def halved(network, X, y):
    """This has a factor of 1/2, which some books use but this exercise does not."""
    return sum(miss * miss for miss in misses(network, X, y)) / (2 * len(y))


@mistake("network_loss")
def squares_the_mean(network, X, y):
    """This squares the mean error, so misses cancel; square each error first."""
    return (sum(misses(network, X, y)) / len(y)) ** 2


@mistake("network_loss")
def last_example_only(network, X, y):
    """Only the last example counts; add each squared error to the total so far."""
    return misses(network, X, y)[-1] ** 2 / len(y)


@mistake("network_loss")
def plain_loss(network, X, y):
    """This returns a plain number; the loss must stay a Value, for backward() to work."""
    return sum(miss.data**2 for miss in misses(network, X, y)) / len(y)


@mistake("network_loss")
def loss_in_a_new_value(network, X, y):
    """The data is right, but no derivative reaches the parameters. A Value made from .data
    forgets where it came from."""
    return Value(sum(miss.data**2 for miss in misses(network, X, y)) / len(y))


# train_network


def mapped(function, layers):
    return [[list(map(function, neuron)) for neuron in layer] for layer in layers]


def descend(start, X, y, rate, steps, moving=slice(None), layers=slice(None), reset=True):
    values, history = mapped(Value, start), []
    for _ in range(steps):
        (loss := network_loss(values, X, y)).backward()
        history.append(loss.data)
        for neuron in sum(values[layers], []):
            for value in neuron[moving]:
                value.data -= rate * value.grad
        if reset:
            values = mapped(lambda value: Value(value.data), values)
    return mapped(number, values), history


@mistake("train_network")
def grads_pile_up(start, X, y, rate, steps):
    """Each step's grads are added to those of the steps before; make fresh Values each time."""
    return descend(start, X, y, rate, steps, reset=False)


@mistake("train_network")
def climbs(start, X, y, rate, steps):
    """This climbs the loss: grad points uphill, so step against it."""
    return descend(start, X, y, -rate, steps)


@mistake("train_network")
def never_moves(start, X, y, rate, steps):
    """The parameters never move. Call backward() on the loss, and carry each step's new numbers
    into the next."""
    return descend(start, X, y, 0, steps)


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
def trains_start_itself(start, X, y, rate, steps):
    """This changes the caller's lists. A copy of the outer list still shares the inner ones, so
    build new lists at every level."""
    trained, history = descend(start, X, y, rate, steps)
    for layer, new in zip(start, trained):
        layer[:] = new
    return start, history
