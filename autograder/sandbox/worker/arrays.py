"""PyTorch's, JAX's and SciPy's arrays as plain data. A library is imported only if one arrives."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

_CLASSES = (
    ("torch", "Tensor"),
    ("jax", "Array"),
    ("scipy.sparse", "sparray"),
    ("scipy.sparse", "spmatrix"),
)
_ATOMS = {float, int, str, bool, np.float64, np.int64, np.ndarray}
# A sparse array with more elements than this is never made dense.
_MAX_DENSE = 2**20
# Stored in any other way, such as by diagonals, a few entries could take any amount of memory.
_SPARSE_FORMATS = ("bsr", "coo", "csc", "csr", "dok", "lil")


def library_of(value: object) -> str | None:
    """Name the library that a value is an array of. Return None for NumPy's, or any other value."""
    for library, kind in () if type(value) in _ATOMS else _CLASSES:
        if library in sys.modules and isinstance(value, getattr(sys.modules[library], kind, ())):
            return library
    return None


def as_numpy(value: Any) -> Any:
    """Put NumPy's arrays in place of other libraries', also inside lists, tuples and dicts."""
    if type(value) in _ATOMS:
        return value
    if isinstance(value, list | tuple) and not _ATOMS.issuperset(map(type, value)):
        return (list if isinstance(value, list) else tuple)(map(as_numpy, value))
    if isinstance(value, np.matrix):  # which a sparse matrix's sums are
        return np.asarray(value)
    if isinstance(value, dict) and not library_of(value):
        return {key: as_numpy(item) for key, item in value.items()}
    match library_of(value):
        case "torch":
            value = value.detach().to_dense()
            return (value.float() if _type_name(value) == "bfloat16" else value).numpy(force=True)
        case "jax" if _is_key(value):
            return np.asarray(sys.modules["jax"].random.key_data(value))
        case "jax":
            return np.asarray(value, "float32" if _type_name(value) == "bfloat16" else None)
        case "scipy.sparse" if np.prod(value.shape, dtype=float) <= _MAX_DENSE:
            return value.toarray()
    return value


def _type_name(array: Any) -> str:
    return str(array.dtype).removeprefix("torch.")


def _is_key(array: Any) -> bool:
    jax = sys.modules["jax"]
    return bool(jax.dtypes.issubdtype(array.dtype, jax.dtypes.prng_key))


def take_apart(array: Any) -> list[Any]:
    match library_of(array):
        case "torch":
            grad = array.grad if array.is_leaf else None
            return ["torch", as_numpy(array), _type_name(array), array.requires_grad, grad]
        case "jax" if _is_key(array):
            return ["key", as_numpy(array), str(sys.modules["jax"].random.key_impl(array))]
        case "jax":
            return ["jax", as_numpy(array), _type_name(array)]
    entries, is_matrix = array.tocoo(), sys.modules["scipy.sparse"].isspmatrix(array)
    return ["sparse", entries.data, entries.coords, array.shape, array.format, is_matrix]


def put_together(weigh: Callable[[int], None], *parts: Any) -> Any:
    """Rebuild an array from parts that may be forged. `weigh` is told the bytes that it needs."""
    match parts:
        case "torch", np.ndarray() as data, str(kind), bool(requires_grad), grad:
            torch = import_module("torch")
            tensor = torch.from_numpy(data)
            tensor = tensor.bfloat16() if kind == "bfloat16" else tensor
            tensor.grad = grad
            return tensor.requires_grad_(requires_grad)
        case "key", np.ndarray() as data, str(kind):
            return import_module("jax").random.wrap_key_data(data, impl=kind)
        case "jax", np.ndarray() as data, str(kind):
            return import_module("jax.numpy").asarray(data, kind if kind == "bfloat16" else None)
        case "sparse", np.ndarray() as data, tuple(places), tuple(shape), str(form), bool(matrix):
            sparse = import_module("scipy.sparse")
            array = (sparse.coo_matrix if matrix else sparse.coo_array)((data, places), shape)
            weigh(sum(array.shape) * (128 if form == "lil" else 8))
            return array.asformat(form if form in _SPARSE_FORMATS else "csr")
    raise ValueError("not an array")
