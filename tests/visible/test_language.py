import numpy as np
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from autograder.testing import (
    as_array,
    as_parts,
    cases,
    expect,
    expect_frequencies,
    numbers,
    require,
    seeds,
    student,
)
from tests.support.language import (
    ALPHABET,
    chain,
    choices,
    continued,
    expect_learning,
    lookups,
    made_up,
    model_case,
    read,
    text,
)

some = settings(max_examples=10)
# "banana", with a = 0, b = 1 and n = 2.
BANANA = np.array([1, 0, 2, 0, 2, 0])
LOGITS = np.log([0.15, 0.5, 0.05, 0.3])
# A transformer with three tokens and one head.
PARAMS = model_case(1, 3, 1, 1)[1]
WINDOWS = np.array([[1, 0, 2, 0], [2, 2, 1, 0]])


class TestFitBigram:
    def test_worked(self):
        """The word banana, with 1 added to every count"""
        wanted = [[0.2, 0.2, 0.6], [0.5, 0.25, 0.25], [0.6, 0.2, 0.2]]
        expect(student.fit_bigram(BANANA, 3, 1.0), wanted)

    @some
    @given(st.integers(1, 9), numbers(0.1, 3))
    def test_one_token(self, n, alpha):
        """In a text of n + 1 zeros, a 1 has the chance alpha / (n + 2 alpha) of following a 0"""
        chance = alpha / (n + 2 * alpha)
        got = student.fit_bigram(np.zeros(n + 1, dtype=np.int64), 2, alpha)
        expect(got, [[1 - chance, chance], [0.5, 0.5]])


class TestPerplexity:
    def test_worked(self):
        """Chances of 1/2, 1/4 and 1/8 are as bad as three of 1/4"""
        P = np.array([[0.5, 0.5], [0.75, 0.25], [0.125, 0.875]])
        expect(student.perplexity(P, np.array([0, 1, 0])), 4)

    def test_impossible(self):
        """One token that the model ruled out makes it infinite"""
        expect(student.perplexity(np.array([[0.5, 0.5], [1.0, 0.0]]), np.array([0, 1])), np.inf)

    @some
    @given(seeds(), st.integers(1, 6), st.integers(2, 6))
    def test_guessing(self, rng_seed, length, size):
        """Even guesses have the size of the vocabulary as their perplexity"""
        P = np.full((length, size), 1 / size)
        expect(student.perplexity(P, text(rng_seed, length, size)), size)


class TestNextTokenPmf:
    def test_top_p(self):
        """To reach 0.7 takes the two likeliest tokens, and to reach 0.4 takes one"""
        expect(student.next_token_pmf(LOGITS, 1.0, 0.7), [0, 0.625, 0, 0.375])
        expect(student.next_token_pmf(LOGITS, 1.0, 0.4), [0, 1, 0, 0])

    def test_temperature(self):
        """A temperature of a half squares the odds"""
        expect(student.next_token_pmf(LOGITS, 0.5, 1.0), np.array([9, 100, 1, 36]) / 146)

    @some
    @given(seeds(), st.integers(1, 5))
    def test_kept(self, rng_seed, kept):
        """At any temperature, just enough tokens are kept, and they sum to 1"""
        got = as_array(student.next_token_pmf(*choices(rng_seed, 5, kept)), (5,))
        expect(np.sum(got > 1e-6), kept, what="the number of tokens kept")
        expect(got.sum(), 1, tol=1e-5, what="their sum")


class TestGenerate:
    def test_frequencies(self, seed):
        """A model that always says 0.7, 0.25, 0.05, with a top_p that cuts off the last"""
        model = chain([[0.7, 0.25, 0.05]] * 3)
        new = continued(model, [2], 300, 1.0, 0.9, np.random.default_rng(seed))
        expect_frequencies(new, [14 / 19, 5 / 19, 0])

    def test_seeding(self, seed):
        """The same seed gives the same text, and a second call gives another"""
        settings, rng = (chain(np.full((4, 4), 0.25)), [0], 25, 1, 1), np.random.default_rng(seed)
        first, second = continued(*settings, rng), continued(*settings, rng)
        again = continued(*settings, np.random.default_rng(seed))
        require((first == again).all(), "the same text from the same seed")
        require((first != second).any(), "other text from a second call with the same generator")

    @some
    @given(st.integers(0, 2), st.integers(1, 6), seeds())
    def test_cycle(self, start, n, rng_seed):
        """With a small top_p, a model that expects 0, 1, 2, 0, ... writes just that"""
        model = chain([[0.1, 0.8, 0.1], [0.1, 0.1, 0.8], [0.8, 0.1, 0.1]])
        new = continued(model, [1, start], n, 1.0, 0.5, np.random.default_rng(rng_seed))
        expect(new, (start + 1 + np.arange(n)) % 3, what="the new tokens")


class TestMergePair:
    def test_worked(self):
        """In banana, "an" ties with "na", and wins as the smaller pair"""
        expect(student.merge_pair(BANANA, 3), ([1, 3, 3, 0], (0, 2)))

    def test_run(self):
        """A run of three is merged from the left"""
        expect(student.merge_pair(np.array([7, 7, 7]), 9), ([9, 7], (7, 7)))

    @some
    @given(st.integers(0, 4), st.integers(5, 8), st.integers(2, 5))
    def test_repeated(self, b, a, times):
        """A pair that is simply repeated becomes a run of the new token"""
        expect(student.merge_pair(np.array([a, b] * times), 9), ([9] * times, (a, b)))


class TestEmbeddingBackward:
    def test_worked(self):
        """In banana, the row of a collects three gradients, and an unused row collects none"""
        got = student.embedding_backward(BANANA, 4, np.arange(12.0).reshape(6, 2))
        expect(got, [[18, 21], [0, 1], [12, 14], [0, 0]])

    @some
    @given(cases(lookups, (2, 4), (1, 3), (1, 3), (2, 4)))
    def test_nothing_lost(self, case):
        """In a batch, every row of upstream ends up somewhere"""
        _, size, upstream = case
        got = as_array(student.embedding_backward(*case), (size, upstream.shape[-1]))
        expect(got.sum(axis=0), upstream.sum(axis=(0, 1)), tol=1e-5, what="the columns' sums")


class TestTransformerLogits:
    def test_worked(self):
        """A text of three tokens"""
        wanted = [
            [0.2606578, 0.6050809, -0.6210104],
            [1.1318476, -1.2960182, -1.1983328],
            [-1.1486592, 1.8212644, 0.9352058],
        ]
        expect(student.transformer_logits(BANANA[:3], PARAMS, 1), wanted)

    @some
    @given(cases(model_case, (2, 4), (1, 2), (2, 2), (2, 4)))
    def test_alone(self, case):
        """The start of one text gets the same logits alone as in its batch"""
        tokens, params, heads = case
        full = as_array(student.transformer_logits(*case), (*tokens.shape, len(params["E"])))
        expect(student.transformer_logits(tokens[1, :-1], params, heads), full[1, :-1], tol=1e-5)


class TestTransformerGradients:
    def test_worked(self):
        """Two windows: the loss, and first rows of gradients, in the order that they are found"""
        loss, grads = as_parts(student.transformer_gradients(WINDOWS, PARAMS, 1), 2)
        expect(loss, 1.633703, what="the loss")
        require(isinstance(grads, dict) and set(grads) == set(PARAMS), "a dict with params' keys")
        rows = {
            "U": [-0.1917335, 0.182516, 0.0092175],
            "gain3": [0.1239522, -0.0118254, 0.2239788, 0.6253004],
            "W2": [0.2406746, 0.0045605, 0.1197043, 0.078872],
            "Wq": [-0.0017931, 0.0077762, 0.0027621, 0.0025154],
            "E": [0.2101682, -0.0908743, 0.0786847, -0.0609163],
        }
        for name, row in rows.items():
            got = as_array(grads[name], PARAMS[name].shape, what=f"the gradient for {name}")
            expect(np.atleast_2d(got)[0], row, what=f"the first row of the gradient for {name}")

    @some
    @given(cases(model_case, (2, 6), (1, 2), (1, 3), (2, 4)))
    def test_guessing(self, case):
        """With U at zero, the model guesses evenly, and its loss is log(size)"""
        windows, params, heads = case
        blank = params | {"U": np.zeros(params["U"].shape)}
        loss, _ = as_parts(student.transformer_gradients(windows, blank, heads), 2)
        expect(loss, np.log(len(params["E"])), what="the loss")


class TestTrainTransformer:
    def test_alice(self, seed):
        """Alice: 85 % of the bigram's perplexity, on a part of the book that was kept back"""
        book = read("data/alice.txt")
        pages = book[: len(book) // 340 * 340].reshape(-1, 340)
        new = np.arange(len(pages)) % 16 == 15
        task = pages[~new].ravel(), pages[new].ravel(), len(ALPHABET)
        expect_learning(task, 85, seed, student.transformer_gradients)

    # The case trains a model, and no seed is simpler than another.
    @settings(max_examples=1, phases=[Phase.generate])
    @given(seeds())
    def test_made_up(self, rng_seed):
        """A made-up language: 85 % of the bigram's perplexity"""
        expect_learning(made_up(rng_seed), 85, rng_seed, student.transformer_gradients)
