import numpy as np

from autograder.testing import close, formula, gives, student
from tests.support.language import (
    chain,
    checked,
    choices,
    lookups,
    made_up,
    model_case,
    perplexities,
    predictions,
    text,
)

CHECKSUM = formula("50.0 * (np.arange(7) == (np.sum(x) + len(x)) % 7)")


def written(model, prompt, n, temperature=1.0, top_p=0.5):
    rng = np.random.default_rng(0)
    return np.asarray(student.generate(model, np.array(prompt), n, temperature, top_p, rng))


def tokens_drawn(temperature, top_p):
    """Which tokens turn up in a long text from a model that is unsure."""
    return np.unique(written(chain([[0.45, 0.3, 0.25]] * 3), [0], 120, temperature, top_p))


def certain(logit):
    """Whether a model that is sure of the wrong token has the right loss."""
    _, params, _ = model_case(1, 2, 1, 1)
    params |= {name: np.zeros(params[name].shape) for name in ("Wo", "W2")}
    params |= {"E": np.full((2, 4), 50.0), "gain3": np.ones(4)}
    params["U"] = np.array([[logit / 4, -logit / 4]] * 4)
    return gives(2 * logit, lambda: student.transformer_gradients(np.array([[0, 1]]), params, 1)[0])


def trained():
    """Right models differ in every number, so this only names what is wrong with one."""
    known = student.transformer_gradients(*model_case(1, 4, 1, 2, 4))[0]
    if not close(known, 1.5126049):
        return "cannot be measured"
    task = tokens, _, size = made_up(0)
    answer = student.train_transformer(tokens, size, np.random.default_rng(0))
    if isinstance(answer, dict):
        return "no heads"
    if not all(np.isfinite(array).all() for array in answer[0].values()):
        return "not finite"
    params, heads = checked(answer, size)
    if not params["U"].any():
        return "zeros"
    model, bigram = perplexities(task, params, heads, student.transformer_gradients)
    if model > size:
        return "worse than guessing"
    return "no better than the bigram" if model > 0.96 * bigram else "right"


PROBES = {
    "fit_bigram": [
        lambda: student.fit_bigram(text(1, 14, 3), 3, 0.5),
        lambda: student.fit_bigram(text(2, 20, 4), 4, 1.3),
        lambda: student.fit_bigram(np.array([0, 1, 1, 0, 1, 2, 0, 1]), 3, 0.2),
    ],
    "perplexity": [
        lambda: student.perplexity(*predictions(1, 4, 3)),
        lambda: student.perplexity(*predictions(2, 3, 5)),
        lambda: student.perplexity(*predictions(3, 6, 2)),
        lambda: gives(4, student.perplexity, np.full((900, 4), 0.25), text(1, 900, 4)),
        lambda: gives(np.inf, student.perplexity, np.array([[0.0, 1.0]]), np.array([0])),
    ],
    "next_token_pmf": [
        lambda: student.next_token_pmf(*choices(1, 5, 3)),
        lambda: student.next_token_pmf(*choices(2, 6, 2)),
        lambda: student.next_token_pmf(np.array([0.3, 1.4, -0.2, 0.9, 0.1]), 0.4, 0.85),
        lambda: gives([0.5, 0.5], student.next_token_pmf, np.full(2, 9.0), 0.01, 0.9),
    ],
    "generate": [
        lambda: written(CHECKSUM, [3, 1, 4], 5),
        lambda: written(CHECKSUM, [2, 6], 4),
        lambda: tokens_drawn(1.0, 1.0),
        lambda: tokens_drawn(1.0, 0.6),
        lambda: tokens_drawn(0.01, 1.0),
    ],
    "merge_pair": [
        lambda: student.merge_pair(np.array([3, 1, 2, 3, 1, 4, 3, 1, 5]), 9),
        lambda: student.merge_pair(np.array([6, 2, 5, 0, 2, 5]), 7),
        lambda: student.merge_pair(np.array([5, 4, 2, 1, 3]), 8),
        lambda: student.merge_pair(np.array([4, 6, 0, 4, 6, 7, 2, 7, 2, 1, 3, 1, 3]), 8),
        lambda: student.merge_pair(np.array([4, 4, 4, 1, 2, 1, 2, 4, 4]), 6),
    ],
    "embedding_backward": [
        lambda: student.embedding_backward(np.array([1, 0, 2, 1, 1]), *lookups(1, 3, 2, 5)[1:]),
        lambda: student.embedding_backward(np.array([3, 3, 0, 1]), *lookups(2, 4, 3, 4)[1:]),
        lambda: student.embedding_backward(np.array([0, 2, 1]), *lookups(3, 5, 2, 3)[1:]),
    ],
    "transformer_logits": [
        lambda: student.transformer_logits(*model_case(1, 4, 1, 3)),
        lambda: student.transformer_logits(*model_case(2, 3, 2, 4)),
        lambda: student.transformer_logits(*model_case(3, 5, 1, 2)),
    ],
    "transformer_gradients": [
        lambda: student.transformer_gradients(*model_case(1, 4, 1, 2, 4)),
        lambda: student.transformer_gradients(*model_case(2, 3, 1, 3, 3)),
        lambda: student.transformer_gradients(*model_case(3, 5, 1, 2, 5)),
        lambda: certain(10.0),
        lambda: certain(900.0),
    ],
    "train_transformer": [trained],
}
