"""Exercises in PyTorch and JAX. Neither is installed with `dev`, and both are slow to load."""

import numpy as np
import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.errors import Mismatch
from autograder.sandbox.worker.wire import Codec
from autograder.testing import close, expect
from autograder.testing.show import show
from tests.engine.grading.courses import results, shares, solved, write

pytestmark = pytest.mark.slow
# As on Gradescope by default.
LIMITS = "[tool.autograder]\nseed = 'a1b2c3'\nexamples = 20\nlimits = { memory_mb = 348 }\n"
HEADER = "import numpy as np\nfrom autograder.testing import inputs\n"
ATTEND = '''
"""Attention."""

import torch

from autograder.testing import inputs


@inputs(lambda rng: tuple(torch.tensor(rng.normal(size=(3, 5, 4)), dtype=torch.float32)))
def attend(Q, K, V):
    """Return softmax(Q K^T / sqrt(d)) V as a tensor, where d is the width of Q.

    Without: scaled_dot_product_attention.

    >>> attend(torch.zeros(1, 2), torch.eye(2), torch.tensor([[2.0, 0.0], [4.0, 2.0]]))
    tensor([[3., 1.]])
    """
    ### BEGIN SOLUTION
    return torch.softmax(Q @ K.T / Q.shape[1] ** 0.5, dim=1) @ V
    ### END SOLUTION
'''
BY_EINSUM = """
import torch
def attend(Q, K, V):
    weights = torch.einsum("id,jd->ij", Q, K).div(len(Q[0]) ** 0.5).exp()
    return weights @ V / weights.sum(1, keepdim=True)
"""


def crossed(value):
    return Codec(max_bytes=2**20).decode(Codec().encode(value))


def judge_of(root, text):
    return AdvisingJudge(write(root, {"pyproject.toml": LIMITS, "solutions/m.py": text}))


def test_a_tensor_keeps_its_type_and_its_gradient():
    torch = pytest.importorskip("torch")
    for kind in (torch.float32, torch.bfloat16, torch.int64, torch.bool, torch.complex64):
        tensor = torch.arange(6).reshape(2, 3).T.to(kind)
        torch.testing.assert_close(crossed(tensor), tensor, rtol=0, atol=0)
    leaf = torch.ones(2, requires_grad=True)
    (loss := (3 * leaf).sum()).backward()
    assert crossed(leaf).requires_grad and crossed(leaf).grad.tolist() == [3, 3]
    assert close([crossed(loss), 1], [6.0, 1]) and not close(loss, 6.1)
    assert show(leaf) == "torch.tensor([1.0, 1.0])"
    assert close(torch.tensor([2, 1]), torch.tensor([1, 2]), any_order=True)
    with pytest.raises(Mismatch, match="an array, not a tensor"):
        expect(np.ones(2), leaf, strict=True)


def test_an_exercise_in_pytorch(tmp_path):
    pytest.importorskip("torch")
    with judge_of(tmp_path, ATTEND) as judge:
        answers = [BY_EINSUM, BY_EINSUM.replace("** 0.5", ""), "def attend(Q, K, V): return V"]
        assert [results(judge, m=answer)["attend"].score for answer in answers] == [1, 0, 0]
        greedy = results(judge, m="import torch\ndef attend(*_): return torch.empty(2**29)")
        assert "memory" in greedy["attend"].feedback and "348" in greedy["attend"].feedback


def test_autograd_and_an_optimiser(tmp_path):
    pytest.importorskip("torch")
    maker = "@inputs(lambda rng: torch.tensor(rng.normal(size=3), requires_grad=True))"
    text = solved("slope(x)", "return 3 * x**2", above=maker)
    text += solved("stepped(x)", "return x - 0.2 * x", above=maker)
    work = """
        import torch
        def slope(x):
            (x**3).sum().backward()
            return x.grad
        def stepped(x):
            w = torch.nn.Parameter(x.detach().clone())
            optimiser = torch.optim.SGD([w], lr=0.1)
            (w @ w).backward()
            optimiser.step()
            return w
    """
    with judge_of(tmp_path, f"import torch\n{HEADER}{text}") as judge:
        found = results(judge, m=work)
        assert shares(found) == {"slope": 1, "stepped": 1}, found


def test_jax_arrays_and_keys(tmp_path):
    pytest.importorskip("jax")
    array = "@inputs(lambda rng: jnp.array(rng.normal(size=3)))"
    key = "@inputs(lambda rng: jax.random.key(int(rng.integers(10**6))))"
    top = "import jax\nimport jax.numpy as jnp\n"
    text = solved("slope(x)", "return 3 * x**2", above=array)
    text += solved("noise(key)", "return jax.random.normal(key, (3,))", above=key)
    work = top + "slope = jax.jit(jax.grad(lambda x: (x.at[0].add(0) ** 3).sum()))\n"
    work += "def noise(key): return jax.random.normal(key, (3,))"
    with judge_of(tmp_path, top + HEADER + text) as judge:
        found = results(judge, m=work)
        assert shares(found) == {"slope": 1, "noise": 1}, found
        wrong = work.replace("** 3", "** 4").replace("normal", "uniform")
        assert shares(results(judge, m=wrong)) == {"slope": 0, "noise": 0}


@pytest.mark.parametrize(("library", "maker"), [("torch", "tensor"), ("jax.numpy", "array")])
def test_an_answer_may_bring_a_library_that_the_solution_does_without(tmp_path, library, maker):
    pytest.importorskip(library)
    text = solved("twice(x)", "return 2 * x", above="@inputs(lambda rng: rng.normal(size=3))")
    with judge_of(tmp_path, HEADER + text) as judge:
        found = results(judge, m=f"import {library}\ndef twice(x): return 2 * {library}.{maker}(x)")
        assert shares(found) == {"twice": 1}, found
