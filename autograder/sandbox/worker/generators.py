"""Reading, sending and restoring the states of random generators, the global ones included."""

import ctypes
import random
import sys
from typing import Any

import numpy as np

# NumPy's Mersenne Twister and Philox each draw from a table of this many words.
_MERSENNE_WORDS, _PHILOX_WORDS = 624, 4
# Held from the start, since `np.random.seed = 42` is a common slip.
_seed, _random_bits, _python_bits = random.seed, random.getrandbits, vars(random)["_inst"]
_numpy_seed, _current_bits = np.random.seed, np.random.mtrand.get_bit_generator
_numpy_bits = _current_bits()
# The global generators' own memory. Asking them for their states takes longer than most exercises.
_numpy_state = (ctypes.c_char * (625 * 4)).from_address(_numpy_bits.ctypes.state_address)
_python_state = (
    ctypes.c_char * (random.Random.__mro__[1].__basicsize__ - object.__basicsize__)
).from_address(id(_python_bits) + object.__basicsize__)
_seeded: object = None


def checked_state(state: Any) -> Any:
    """Return a generator's state that came from another process, or raise if it is forged.

    NumPy takes any position in its table on trust, and would draw from the memory beyond it.
    """
    match state:
        case {"bit_generator": "PCG64" | "PCG64DXSM" | "SFC64"}:
            return state
        case {"bit_generator": "MT19937", "state": {"pos": int(n)}} if 0 <= n <= _MERSENNE_WORDS:
            return state
        case {"bit_generator": "Philox", "buffer_pos": int(n)} if 0 <= n <= _PHILOX_WORDS:
            return state
    raise ValueError("not the state of one of NumPy's generators")


class _Seed(np.random.bit_generator.ISpawnableSeedSequence):
    """The seed of a generator whose state was sent. It is quicker to make than a real one."""

    bits: np.random.BitGenerator

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        return np.zeros(n_words, dtype)

    def spawn(self, n_children: int) -> Any:
        """Draw the children's seed, since only the state tells one generator from another."""
        return np.random.SeedSequence(self.bits.random_raw(4)).spawn(n_children)


def generator_from(state: dict[str, Any]) -> np.random.Generator:
    """Make a generator that has this state."""
    seed = _Seed()
    seed.bits = getattr(np.random, checked_state(state)["bit_generator"])(seed)
    seed.bits.state = state
    return np.random.Generator(seed.bits)


def reseed(seed: int = 0) -> None:
    """Seed the global generators, so that code which uses them behaves the same each time."""
    global _seeded
    if _seeded != (seed, global_random_state(), _current_bits()):  # most code never uses them
        _seed(seed)
        _numpy_seed(seed % 2**32)
        _seeded = seed, global_random_state(), _numpy_bits
    if generator := getattr(sys.modules.get("torch"), "default_generator", None):
        generator.manual_seed(seed)


def seed_new_generators() -> None:
    """Make `default_rng()` take its seed from the global generator, and not from the system."""
    vars(np.random.bit_generator)["randbits"] = _random_bits


def export_global_random() -> list[Any]:
    return [random.getstate(), np.random.get_state(legacy=False)]


def import_global_random(states: list[Any]) -> None:
    random.setstate(states[0])
    np.random.set_state(checked_state(states[1]))


def global_random_state() -> object:
    """Return a value that changes whenever Python's or NumPy's global generator is used."""
    return _numpy_state.raw, _python_state.raw, _python_bits.gauss_next
