"""Which proofs need not be repeated, because nothing that they depend on has changed.

A course remembers each module that `verify` has found sound. The engine also comes with a list of
the stock modules that were found sound, with another seed.
"""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from autograder.authoring.installation import TEMPLATES
from autograder.authoring.stock import has_edited_engine
from autograder.course import Course, files, store
from autograder.course.key import MARKING_SETTINGS, Keys, digest, tools

STOCK_PROOFS = TEMPLATES / "stock-proofs.json"
# All that the stock modules and their tests import, besides the standard library.
STOCK_LIBRARIES = ("hypothesis", "matplotlib", "numpy", "pytest")


class StockProof(Struct, frozen=True):
    """The record that a stock module passed `verify`, and its visible tests in a release."""

    key: str
    libraries: list[str]
    # The mistakes that no visible test catches. Whether they fail depends on the seed.
    hidden_only: list[str]


class Proofs:
    """What is known about a course's modules, with its files as they were when this was made."""

    def __init__(self, course: Course, modules: Iterable[str]) -> None:
        self._course = course
        keys, names = Keys(course), files.course_names(course.root)
        settings = [getattr(course.settings, name) for name in MARKING_SETTINGS if name != "seed"]
        covered = {module: keys.covered(module) for module in course.modules}
        solutions = files.read_files(course.root, "solutions")  # a mistake may import any of them
        # A key of each module's files and settings, and one that adds the seed and the tools.
        self.content_keys: dict[str, str] = {}
        self.keys: dict[str, str] = {}
        for module in modules:
            # A proof also plants faults in the module, and runs the tests of those that import it.
            solution = files.SOLUTION.format(module=module)
            users = [its for other, its in covered.items() if other == module or solution in its]
            own = [n for n in names if n.startswith("tests/") and files.module_of(n) == module]
            read = {name: keys.files[name] for name in sorted(set().union(*users))}
            read |= {name: (course.root / name).read_bytes() for name in own}
            self.content_keys[module] = key = digest([repr(settings), read])
            stub = files.read_files(course.root, files.STUB.format(module=module))
            self.keys[module] = digest([key, keys.of(module), stub, solutions])

    def is_sound(self, module: str) -> bool:
        """Whether this module has been found sound, exactly as it now is."""
        return bool(store.load(self._course.state / "verified" / module, self.keys[module], bool))

    def note_sound(self, module: str) -> None:
        store.save(self._course.state / "verified" / module, self.keys[module], True)

    def of_stock(self) -> dict[str, StockProof]:
        """Return the stock proofs that hold for these modules, but for the course's own seed."""
        return {} if has_edited_engine(self._course) else self.recorded()

    def recorded(self) -> dict[str, StockProof]:
        """Return the stock proofs that were made with these files, settings and libraries."""
        return {
            module: proof
            for module, proof in read_stock_proofs().items()
            if proof.key == self.content_keys.get(module) and proof.libraries == stock_libraries()
        }


def read_stock_proofs() -> dict[str, StockProof]:
    return msgspec.json.decode(STOCK_PROOFS.read_bytes(), type=dict[str, StockProof])


def stock_libraries() -> list[str]:
    """Name the installed version of each library that the stock modules use."""
    return [tools().get(name, "").removesuffix(".dist-info") for name in STOCK_LIBRARIES]
