from collections import Counter

import numpy as np

from autograder.testing import mistake
from solutions.attention import block, block_backward
from solutions.language import (
    embedding_backward,
    fit_bigram,
    generate,
    merge_pair,
    next_token_pmf,
    perplexity,
    transformer_gradients,
    transformer_logits,
)
from solutions.layers import matmul_backward, normalize, normalize_backward

# A mistake takes its exercise's name, so it reaches the solution by another.
right_bigram = fit_bigram
right_perplexity = perplexity
right_pmf = next_token_pmf
right_generate = generate
right_merge = merge_pair
right_embedding = embedding_backward
right_logits = transformer_logits
right_gradients = transformer_gradients


def to_one(weights):
    return weights / weights.sum(axis=-1, keepdims=True)


# fit_bigram


def counted(tokens, size):
    return np.histogram2d(tokens[:-1], tokens[1:], np.arange(size + 1))[0]


@mistake("fit_bigram")
def pairs_counted_once(tokens, size, alpha):
    """A pair counts only once, however often it occurs. Indexed += does that; np.add.at and a loop
    do not."""
    return to_one((counted(tokens, size) > 0) + alpha)


@mistake("fit_bigram")
def alpha_not_in_the_total(tokens, size, alpha):
    """The rows do not sum to 1: a row's total grows by alpha for each of its entries."""
    counts = counted(tokens, size)
    return (counts + alpha) / (counts.sum(axis=1, keepdims=True) + alpha)


@mistake("fit_bigram")
def reads_backwards(tokens, size, alpha):
    """This predicts the token before. The row is the earlier token, and the column the later."""
    return right_bigram(tokens[::-1], size, alpha)


@mistake("fit_bigram")
def totals_along_the_columns(tokens, size, alpha):
    """The rows' totals are broadcast along the wrong axis; keepdims keeps them as a column."""
    counts = counted(tokens, size) + alpha
    return counts / counts.sum(axis=1)


# perplexity


def chances(P, targets):
    return P[np.arange(len(P)), targets]


@mistake("perplexity")
def returns_the_loss(P, targets):
    """This is the mean of -log p, the cross-entropy; the perplexity is its exponential."""
    return np.log(right_perplexity(P, targets))


@mistake("perplexity")
def sums_the_surprises(P, targets):
    """This sums -log p over the tokens; take the mean, so that length does not matter."""
    return right_perplexity(P, targets) ** np.float64(len(P))


@mistake("perplexity")
def averages_the_chances(P, targets):
    """This is 1 over the mean probability; average the logarithms instead."""
    return 1 / chances(P, targets).mean()


@mistake("perplexity")
def every_row_with_every_target(P, targets):
    """This reads every target in every row, as P[:, targets] does. Row t has only targets[t], so
    index the rows with an array too."""
    return np.exp(-np.log(P[:, targets]).mean())


@mistake("perplexity")
def product_underflows(P, targets):
    """On a long text this fails, as a product of many probabilities rounds to 0. Add logarithms."""
    return np.prod(chances(P, targets)) ** (-1 / len(P))


@mistake("perplexity")
def zero_is_softened(P, targets):
    """A token of probability 0 must give inf. np.log does that if you add and clip nothing."""
    return right_perplexity(P.clip(1e-12), targets)


# next_token_pmf


@mistake("next_token_pmf")
def stops_one_short(logits, temperature, top_p):
    """This drops the token that takes the total past top_p, so those that are kept fall short."""
    p = right_pmf(logits, temperature, 1)
    order = np.argsort(-p)
    p[order[1:][np.cumsum(p[order])[1:] > top_p + 1e-12]] = 0
    return to_one(p)


@mistake("next_token_pmf")
def not_rescaled(logits, temperature, top_p):
    """The right tokens are kept, but they must be scaled to sum to 1."""
    return right_pmf(logits, temperature, 1) * (right_pmf(logits, temperature, top_p) > 0)


@mistake("next_token_pmf")
def left_sorted(logits, temperature, top_p):
    """The probabilities are in falling order; put each back in its own token's place."""
    return np.sort(right_pmf(logits, temperature, top_p))[::-1]


@mistake("next_token_pmf")
def multiplies_by_the_temperature(logits, temperature, top_p):
    """This multiplies the logits by the temperature; divide, so that a low one sharpens them."""
    return right_pmf(logits, 1 / temperature, top_p)


@mistake("next_token_pmf")
def cuts_before_the_temperature(logits, temperature, top_p):
    """The tokens are chosen from the plain softmax; apply the temperature before the cut."""
    return to_one(right_pmf(logits, temperature, 1) * (right_pmf(logits, 1, top_p) > 0))


@mistake("next_token_pmf")
def cold_logits_overflow(logits, temperature, top_p):
    """Large scaled logits overflow the exponential; subtract the largest first."""
    return right_pmf(np.log(to_one(np.exp(logits / temperature))), 1, top_p)


# generate


@mistake("generate")
def always_the_likeliest(model, prompt, n, temperature, top_p, rng):
    """This always takes the likeliest token; draw it with its probability."""
    return right_generate(model, prompt, n, temperature, 1e-9, rng)


@mistake("generate")
def shows_only_the_prompt(model, prompt, n, temperature, top_p, rng):
    """Every token is drawn given the prompt alone; the model must see the new tokens too."""
    return right_generate(lambda _: model(prompt), prompt, n, temperature, top_p, rng)


@mistake("generate")
def shows_only_the_last(model, prompt, n, temperature, top_p, rng):
    """The model is shown only the last token; give it the whole text so far."""
    return right_generate(lambda text: model(text[-1:]), prompt, n, temperature, top_p, rng)


@mistake("generate")
def prompt_left_off(model, prompt, n, temperature, top_p, rng):
    """This returns only the new tokens; the result starts with the prompt."""
    return right_generate(model, prompt, n, temperature, top_p, rng)[len(prompt) :]


@mistake("generate")
def temperature_unused(model, prompt, n, temperature, top_p, rng):
    """The temperature has no effect on the draws; pass it on to next_token_pmf."""
    return right_generate(model, prompt, n, 1, top_p, rng)


# merge_pair


def replaced(tokens, pair, new):
    rest, merged = tokens.tolist(), []
    while rest:
        matches = tuple(rest[:2]) == pair
        merged.append(new if matches else rest[0])
        rest = rest[1 + matches :]
    return merged, pair


@mistake("merge_pair")
def tie_goes_to_the_first(tokens, new):
    """A tie goes to the pair that comes first in the text; it should go to the smallest."""
    counts = Counter(zip(tokens.tolist(), tokens[1:].tolist()))
    return replaced(tokens, max(counts, key=counts.get), new)


@mistake("merge_pair")
def tie_goes_to_the_largest(tokens, new):
    """A tie goes to the largest pair; it should go to the smallest."""
    counts = Counter(zip(tokens.tolist(), tokens[1:].tolist()))
    return replaced(tokens, max(counts, key=lambda pair: (counts[pair], pair)), new)


@mistake("merge_pair")
def loses_the_last_token(tokens, new):
    """The last token is lost when it is not part of a merged pair."""
    merged, pair = right_merge(tokens, new)
    return merged if merged[-1] == new else merged[:-1], pair


@mistake("merge_pair")
def merges_overlaps(tokens, new):
    """In a run such as 7 7 7, this uses the middle token twice. Skip both tokens of a match."""
    a, b = right_merge(tokens, new)[1]
    starts = np.append((tokens[:-1] == a) & (tokens[1:] == b), False)
    return np.where(starts, new, tokens)[starts | ~np.roll(starts, 1)], (a, b)


# embedding_backward


@mistake("embedding_backward")
def repeats_overwrite(tokens, size, upstream):
    """A repeated token keeps only its last gradient. Indexed += does that; np.add.at and a loop
    add them all."""
    dE = np.zeros((size, upstream.shape[-1]))
    dE[tokens] += upstream
    return dE


@mistake("embedding_backward")
def repeats_averaged(tokens, size, upstream):
    """A repeated token gets the mean of its gradients; each use moves the loss, so they add."""
    uses = right_embedding(tokens, size, np.ones(upstream.shape))
    return right_embedding(tokens, size, upstream) / uses.clip(1)


@mistake("embedding_backward")
def size_from_the_text(tokens, size, upstream):
    """The result stops at the largest token that occurs; it needs all `size` rows."""
    return right_embedding(tokens, tokens.max() + 1, upstream)


# transformer_logits


@mistake("transformer_logits")
def last_normalisation_skipped(tokens, params, heads):
    """The block's output goes straight to U; normalise it first, with gain3."""
    return block(params["E"][tokens], params, heads) @ params["U"]


@mistake("transformer_logits")
def returns_probabilities(tokens, params, heads):
    """These are probabilities; return the logits, from before the softmax."""
    return to_one(np.exp(right_logits(tokens, params, heads)))


@mistake("transformer_logits")
def only_the_last_position(tokens, params, heads):
    """These are the logits after the last token only; return a row for every token."""
    return right_logits(tokens, params, heads)[..., -1, :]


@mistake("transformer_logits")
def last_normalisation_centred(tokens, params, heads):
    """The last normalisation subtracts the mean; it should be RMS normalisation."""
    return normalize(block(params["E"][tokens], params, heads), params["gain3"], True) @ params["U"]


# transformer_gradients


def by_hand(tokens, targets, params, heads):
    X = params["E"][tokens]
    Y = block(X, params, heads)
    A = normalize(Y, params["gain3"], False)
    Z = A @ params["U"]
    P, came = to_one(np.exp(Z - Z.max(axis=-1, keepdims=True))), np.eye(Z.shape[-1])[targets]
    dA, dU = matmul_backward(A, params["U"], (P - came) / targets.size)
    dY, dgain = normalize_backward(Y, params["gain3"], False, dA)
    dX, grads = block_backward(X, params, heads, dY)
    grads |= {"E": embedding_backward(tokens, Z.shape[-1], dX), "gain3": dgain, "U": dU}
    return -np.log(P[came == 1]).mean(), grads


@mistake("transformer_gradients")
def predicts_what_it_read(windows, params, heads):
    """Each position is asked for the token that it has just read; its target is the next one."""
    return by_hand(windows[:, :-1], windows[:, :-1], params, heads)


@mistake("transformer_gradients")
def divided_by_the_batch_only(windows, params, heads):
    """The loss is right, but the gradients are T times too large: the mean is over all B * T
    predictions."""
    loss, grads = right_gradients(windows, params, heads)
    return loss, {name: G * (windows.shape[1] - 1) for name, G in grads.items()}


@mistake("transformer_gradients")
def only_the_blocks_gradients(windows, params, heads):
    """These are only the block's gradients; E, gain3 and U need theirs too."""
    loss, grads = right_gradients(windows, params, heads)
    return loss, {name: G for name, G in grads.items() if name not in ("E", "gain3", "U")}


@mistake("transformer_gradients")
def logarithm_of_the_softmax(windows, params, heads):
    """The loss is lost when logits are far apart. Find log p from the shifted logits, and not from
    a probability that has rounded to 0."""
    return by_hand(windows[:, :-1], windows[:, 1:], params, heads)


# train_transformer


def descended(tokens, size, rng, steps, rate, spread=0.3):
    shapes = dict.fromkeys(["Wq", "Wk", "Wv", "Wo", "W1", "W2"], (8, 8))
    shapes |= {"E": (size, 8), "U": (8, size)}
    params = {name: spread * rng.normal(size=shape) for name, shape in shapes.items()}
    params |= {name: np.ones(8) for name in ("gain1", "gain2", "gain3")}
    for _ in range(steps):
        windows = tokens[rng.integers(len(tokens) - 17, size=(4, 1)) + np.arange(17)]
        for name, G in transformer_gradients(windows, params, 1)[1].items():
            params[name] -= rate * G
    return params, 1


@mistake("train_transformer")
def climbs(tokens, size, rng):
    """The model predicts worse than an even guess. Print the loss as you train. If it rises, check
    the step's sign and lower the rate; if it falls, check that you return the trained weights."""
    return descended(tokens, size, rng, 3, -0.5)


@mistake("train_transformer")
def starts_at_zero(tokens, size, rng):
    """U is still all zeros, so the model has learnt nothing. If all the weights start at 0, every
    gradient is 0 too; start from random numbers, and check that each step changes them."""
    return descended(tokens, size, rng, 1, 0.5, spread=0)


@mistake("train_transformer")
def stops_too_soon(tokens, size, rng):
    """The model has learnt something, but is hardly better than the bigram, or worse. Train for
    longer, with Adam, on windows of CONTEXT + 1 neighbouring tokens."""
    return descended(tokens, size, rng, 15, 0.5)


@mistake("train_transformer")
def heads_left_out(tokens, size, rng):
    """This returns params alone; return the pair (params, heads)."""
    return descended(tokens, size, rng, 0, 0.5)[0]
