import numpy as np

from autograder.testing import mistake
from solutions.attention import (
    attend,
    attend_backward,
    attend_cached,
    block_backward,
    causal_mask,
    merge_heads,
    rotate,
    split_heads,
    stream_step,
)
from solutions.layers import matmul_backward, normalize, normalize_backward

# A mistake takes its exercise's name, so it reaches the solution by another.
right_attend = attend
right_mask = causal_mask
right_split = split_heads
right_merge = merge_heads
right_rotate = rotate
right_backward = attend_backward
right_step = stream_step
right_cached = attend_cached
right_block_backward = block_backward


# attend


def scored(Q, K, mask=None, fill=-np.inf):
    scores = Q @ K.mT / np.sqrt(Q.shape[-1])
    return scores if mask is None else np.where(mask, scores, fill)


def averaged(scores, V, axis=-1):
    P = np.exp(scores - scores.max(axis=axis, keepdims=True))
    P /= P.sum(axis=axis, keepdims=True)
    return P @ V, P


@mistake("attend")
def not_scaled(Q, K, V, mask=None):
    """The scores are plain dot products; divide them by sqrt(d)."""
    return right_attend(Q * np.sqrt(Q.shape[-1]), K, V, mask)


@mistake("attend")
def scaled_by_d(Q, K, V, mask=None):
    """The scores are divided by d; their spread grows only as its square root."""
    return right_attend(Q / np.sqrt(Q.shape[-1]), K, V, mask)


@mistake("attend")
def softmax_over_queries(Q, K, V, mask=None):
    """The softmax runs down the queries; each query's weights must sum to 1 over the keys."""
    return averaged(scored(Q, K, mask), V, axis=-2)


@mistake("attend")
def masked_scores_are_zero(Q, K, V, mask=None):
    """A masked score is set to 0, which still has the weight e^0. Set it to -inf."""
    return averaged(scored(Q, K, mask, 0), V)


@mistake("attend")
def masked_after_the_softmax(Q, K, V, mask=None):
    """The mask is applied after the softmax, so the weights that remain do not sum to 1."""
    P = right_attend(Q, K, V)[1] * (1 if mask is None else mask)
    return P @ V, P


@mistake("attend")
def overflows(Q, K, V, mask=None):
    """Large scores overflow the exponential; subtract each row's largest first."""
    P = np.exp(scored(Q, K, mask))
    P /= P.sum(axis=-1, keepdims=True)
    return P @ V, P


@mistake("attend")
def hidden_key_drowns_the_rest(Q, K, V, mask=None):
    """A masked key with a far higher score than the others spoils the row. Set masked scores to
    -inf before you look for the row's largest."""
    P = right_attend(Q, K, V)[1] * (1 if mask is None else mask)
    P /= P.sum(axis=-1, keepdims=True)
    return P @ V, P


# causal_mask


@mistake("causal_mask")
def cannot_see_itself(n, m):
    """This hides each query's own token, which it may see."""
    return np.tri(n, m, m - n - 1, dtype=bool)


@mistake("causal_mask")
def sees_the_next(n, m):
    """Each query can see the next token, which is the very one that it must predict."""
    return np.tri(n, m, m - n + 1, dtype=bool)


@mistake("causal_mask")
def queries_come_first(n, m):
    """This takes the queries for the first n tokens of the text; they are its last n."""
    return np.tri(n, m, dtype=bool)


@mistake("causal_mask")
def marks_the_hidden(n, m):
    """This is true where a key is hidden; it should be true where the query may look."""
    return ~right_mask(n, m)


# split_heads


@mistake("split_heads")
def split_by_reshape_alone(X, heads):
    """A reshape alone deals whole tokens to the heads. Cut each row, and then swap two axes."""
    return X.reshape(*X.shape[:-2], heads, X.shape[-2], -1)


@mistake("split_heads")
def heads_not_brought_forward(X, heads):
    """The rows are cut rightly, but the axis of the heads must come before that of the tokens."""
    return right_split(X, heads).swapaxes(-2, -3)


@mistake("split_heads")
def columns_dealt_in_turn(X, heads):
    """This deals the columns out in turn; each head gets a run of neighbouring columns."""
    return np.stack([X[..., head::heads] for head in range(heads)], axis=-3)


@mistake("split_heads")
def split_without_batches(X, heads):
    """This is right for one text, but not with leading axes. Count the axes from the end."""
    return np.array(np.split(X, heads, axis=-1))


# merge_heads


@mistake("merge_heads")
def merge_by_reshape_alone(X):
    """A reshape alone joins different tokens of one head. Swap the heads and the tokens first."""
    return X.reshape(*X.shape[:-3], X.shape[-2], -1)


@mistake("merge_heads")
def columns_interleaved(X):
    """This interleaves the heads' columns; each head's columns stay together."""
    return np.moveaxis(X, -3, -1).reshape(*X.shape[:-3], X.shape[-2], -1)


@mistake("merge_heads")
def merge_without_batches(X):
    """This is right for one text, but not with leading axes. Count the axes from the end."""
    return np.concatenate(list(X), axis=-1)


# rotate


@mistake("rotate")
def clockwise(X, positions, base=10000):
    """This turns clockwise; (1, 0) should go to (cos, sin)."""
    return right_rotate(X, -positions, base)


@mistake("rotate")
def pairs_the_halves(X, positions, base=10000):
    """This pairs entry i with entry i + d / 2, as some libraries do; here a pair is 2i, 2i + 1."""
    order = np.arange(X.shape[-1]).reshape(2, -1).T.ravel()
    return right_rotate(X[..., order], positions, base)[..., np.argsort(order)]


@mistake("rotate")
def exponent_halved(X, positions, base=10000):
    """The later pairs turn too fast: the exponent for pair i is -2i / d, not -i / d."""
    return right_rotate(X, positions, base**0.5)


@mistake("rotate")
def uses_row_numbers(X, positions, base=10000):
    """This turns each row by its row number, and not by its entry of `positions`."""
    return right_rotate(X, np.arange(len(positions)), base)


@mistake("rotate")
def second_entry_from_the_new_first(X, positions, base=10000):
    """Each new y is made from the new x, and not the old. A slice is a view, so it changes when
    you write to its array."""
    d = X.shape[-1]
    angles = np.outer(positions, base ** (-np.arange(0, d, 2) / d))
    turned = right_rotate(X, positions, base)
    turned[..., 1::2] = turned[..., 0::2] * np.sin(angles) + X[..., 1::2] * np.cos(angles)
    return turned


@mistake("rotate")
def writes_into_integers(X, positions, base=10000):
    """When X holds integers, the result loses its fractions. Write into an array of floats."""
    return right_rotate(X, positions, base).astype(X.dtype)


# attend_backward


@mistake("attend_backward")
def scale_forgotten(Q, K, V, P, upstream):
    """dQ and dK are sqrt(d) times too large: the scaling of the scores has a slope too."""
    dQ, dK, dV = right_backward(Q, K, V, P, upstream)
    return dQ * np.sqrt(Q.shape[-1]), dK * np.sqrt(Q.shape[-1]), dV


@mistake("attend_backward")
def softmax_skipped(Q, K, V, P, upstream):
    """The gradient for P is used as that for the scores; take it back through the softmax."""
    G = upstream @ V.mT / np.sqrt(Q.shape[-1])
    return G @ K, G.mT @ Q, P.mT @ upstream


@mistake("attend_backward")
def softmax_entry_by_entry(Q, K, V, P, upstream):
    """This gives the softmax the slope p (1 - p), but a score changes every weight in its row."""
    G = upstream @ V.mT * P * (1 - P) / np.sqrt(Q.shape[-1])
    return G @ K, G.mT @ Q, P.mT @ upstream


@mistake("attend_backward")
def weights_not_transposed(Q, K, V, P, upstream):
    """dV needs P transposed: a value collects from every query, down its column of P."""
    return *right_backward(Q, K, V, P, upstream)[:2], P @ upstream


# stream_step


@mistake("stream_step")
def old_total_not_rescaled(peak, total, output, scores, V):
    """When the peak rises, the old total must shrink, as it was measured from the old peak."""
    return right_step(max(peak, scores.max()), total, output, scores, V)


@mistake("stream_step")
def forgets_the_old_peak(peak, total, output, scores, V):
    """The peak is the highest of the new scores only; the old peak may be higher."""
    old, weights = total * np.exp(peak - scores.max()), np.exp(scores - scores.max())
    return scores.max(), old + weights.sum(), (old * output + weights @ V) / (old + weights.sum())


@mistake("stream_step")
def output_is_a_sum(peak, total, output, scores, V):
    """This treats `output` as a weighted sum, but it comes and goes as an average."""
    peak, total, output = right_step(peak, total, output / (total or 1), scores, V)
    return peak, total, output * total


@mistake("stream_step")
def old_output_counts_as_one_key(peak, total, output, scores, V):
    """The old `output` is an average. Multiply it by the old total before you add new terms."""
    top, mass, _ = right_step(peak, total, output, scores, V)
    return top, mass, (np.exp(peak - top) * output + np.exp(scores - top) @ V) / mass


@mistake("stream_step")
def leaves_the_peaks_scale(peak, total, output, scores, V):
    """Large scores overflow or vanish. Take exponentials only of differences from the new peak."""
    top, old, weights = max(peak, scores.max()), total * np.exp(peak), np.exp(scores)
    mass = old + weights.sum()
    return top, mass / np.exp(top), (old * output + weights @ V) / mass


# attend_cached


def grown(Q, K, V, old_keys, old_values, start, masked=True):
    n = Q.shape[-2]
    keys = np.concatenate([old_keys, rotate(K, start + np.arange(n))], axis=-2)
    values = np.concatenate([old_values, V], axis=-2)
    mask = causal_mask(n, keys.shape[-2]) if masked else None
    return attend(rotate(Q, start + np.arange(n)), keys, values, mask)[0], keys, values


@mistake("attend_cached")
def positions_start_again(Q, K, V, old_keys, old_values):
    """The new tokens' positions start at 0; they follow on from the cache."""
    return grown(Q, K, V, old_keys, old_values, 0)


@mistake("attend_cached")
def new_tokens_unmasked(Q, K, V, old_keys, old_values):
    """When several tokens are new, the earlier ones can see the later. They need a mask."""
    return grown(Q, K, V, old_keys, old_values, old_keys.shape[-2], masked=False)


@mistake("attend_cached")
def cache_rotated_again(Q, K, V, old_keys, old_values):
    """The old keys are rotated a second time; only the new ones need it."""
    return right_cached(Q, K, V, rotate(old_keys, np.arange(old_keys.shape[-2])), old_values)


@mistake("attend_cached")
def caches_unrotated_keys(Q, K, V, old_keys, old_values):
    """The output is right, but the new keys must go into the cache rotated."""
    output, _, values = right_cached(Q, K, V, old_keys, old_values)
    return output, np.concatenate([old_keys, K], axis=-2), values


@mistake("attend_cached")
def counts_the_first_axis(Q, K, V, old_keys, old_values):
    """With leading axes, len() does not count the cache's tokens; they lie along axis -2."""
    return grown(Q, K, V, old_keys, old_values, len(old_keys))


# block


def forwards(X, p, heads, slip=None):
    steps, centre = np.arange(X.shape[-2]), slip == "centred"
    A = normalize(X, p["gain1"], centre)
    Q, K, V = (split_heads(A @ p[name], heads) for name in ("Wq", "Wk", "Wv"))
    if slip == "rotated whole":
        Q, K = (split_heads(rotate(merge_heads(M), steps), heads) for M in (Q, K))
    elif slip != "not rotated":
        Q, K = rotate(Q, steps), rotate(K, steps)
    C, P = attend(Q, K, V, None if slip == "unmasked" else causal_mask(len(steps), len(steps)))
    Y = (A if slip in ("normalised path", "adds to A") else X) + merge_heads(C) @ p["Wo"]
    B = normalize(Y, p["gain2"], centre)
    H = np.maximum(B @ p["W1"], 0)
    path = B if slip in ("normalised path", "adds to B") else Y
    return path + H @ p["W2"], (A, Q, K, V, P, C, Y, B, H)


@mistake("block")
def sees_the_future(X, params, heads):
    """The heads attend without a mask, so a token can see those that come after it."""
    return forwards(X, params, heads, "unmasked")[0]


@mistake("block")
def no_positions(X, params, heads):
    """The queries and keys are not rotated."""
    return forwards(X, params, heads, "not rotated")[0]


@mistake("block")
def rotates_before_splitting(X, params, heads):
    """The queries and keys are rotated whole. Split them first: each head has all the speeds."""
    return forwards(X, params, heads, "rotated whole")[0]


@mistake("block")
def adds_to_the_normalised(X, params, heads):
    """Each half adds its result to its normalised input; it should add it to X, and then to Y."""
    return forwards(X, params, heads, "normalised path")[0]


@mistake("block")
def first_half_adds_to_the_normalised(X, params, heads):
    """Attention's result is added to A, the normalised copy; it should be added to X."""
    return forwards(X, params, heads, "adds to A")[0]


@mistake("block")
def second_half_adds_to_the_normalised(X, params, heads):
    """The dense layers' result is added to B, the normalised copy; it should be added to Y."""
    return forwards(X, params, heads, "adds to B")[0]


@mistake("block")
def centres(X, params, heads):
    """This uses layer normalisation; the block uses RMS normalisation, with no centring."""
    return forwards(X, params, heads, "centred")[0]


# block_backward


def backwards(X, p, heads, upstream, slip):
    (A, Q, K, V, P, C, Y, B, H), grads = forwards(X, p, heads)[1], {}
    dH, grads["W2"] = matmul_backward(H, p["W2"], upstream)
    dB, grads["W1"] = matmul_backward(B, p["W1"], dH if slip == "no gate" else dH * (H > 0))
    dY, grads["gain2"] = normalize_backward(Y, p["gain2"], False, dB)
    dY = dY if slip == "no second path" else dY + upstream
    dC, grads["Wo"] = matmul_backward(merge_heads(C), p["Wo"], dY)
    dQ, dK, dV = attend_backward(Q, K, V, P, split_heads(dC, heads))
    turns = np.arange(X.shape[-2]) * {"not turned": 0, "turned on": 1}.get(slip, -1)
    dA = 0
    for name, G in [("Wq", rotate(dQ, turns)), ("Wk", rotate(dK, turns)), ("Wv", dV)]:
        share, grads[name] = matmul_backward(A, p[name], merge_heads(G))
        dA = dA + share
    dX, grads["gain1"] = normalize_backward(X, p["gain1"], False, dA)
    return dX + {"no first path": 0, "upstream on the first path": upstream}.get(slip, dY), grads


@mistake("block_backward")
def relu_skipped(X, params, heads, upstream):
    """The gradient passes through the ReLU even where its input was negative."""
    return backwards(X, params, heads, upstream, "no gate")


@mistake("block_backward")
def second_path_forgotten(X, params, heads, upstream):
    """Y is also added straight to the output, so its gradient must include upstream itself."""
    return backwards(X, params, heads, upstream, "no second path")


@mistake("block_backward")
def first_path_forgotten(X, params, heads, upstream):
    """The parameters' gradients are right, but dX lacks the path by which X is added into Y."""
    return backwards(X, params, heads, upstream, "no first path")


@mistake("block_backward")
def first_path_takes_upstream(X, params, heads, upstream):
    """The path round the attention brings back Y's whole gradient, and not just upstream."""
    return backwards(X, params, heads, upstream, "upstream on the first path")


@mistake("block_backward")
def rotation_not_undone(X, params, heads, upstream):
    """The gradients for the rotated queries and keys must be turned back before Wq and Wk."""
    return backwards(X, params, heads, upstream, "not turned")


@mistake("block_backward")
def rotated_onwards(X, params, heads, upstream):
    """The queries' and keys' gradients are turned the wrong way; negate the positions."""
    return backwards(X, params, heads, upstream, "turned on")


@mistake("block_backward")
def averaged_over_the_batch(X, params, heads, upstream):
    """The parameters' gradients are averaged over the batch; they should be summed."""
    dX, grads = right_block_backward(X, params, heads, upstream)
    return dX, {name: G / X[..., 0, 0].size for name, G in grads.items()}
