"""Short routes through a course, from what its modules declare."""

from collections.abc import Sequence

from autograder.course import Module


def routes(modules: Sequence[Module]) -> dict[str, list[str]]:
    """Return each route's modules in course order: those that name it, and all that they need.

    A module that is needed but is not among these is left out.
    """
    needs = {module.name: module.needs for module in modules}
    found = {}
    for route in dict.fromkeys(route for module in modules for route in module.routes):
        pending = [module.name for module in modules if route in module.routes]
        reached = set()
        while pending:
            reached.add(name := pending.pop())
            pending += [other for other in needs.get(name, ()) if other not in reached]
        found[route] = [name for name in needs if name in reached]
    return found
