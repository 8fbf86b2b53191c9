"""An unconfined worker as a process of its own, for systems that have no zygote."""

import json
import os
import sys

from autograder.sandbox.worker import harmless, libraries, refusals
from autograder.sandbox.worker.channel import Channel
from autograder.sandbox.worker.serve import serve


def main() -> None:
    del sys.path[-1]  # the folder that the engine came from, which may be the course
    channel = Channel(os.dup(0), os.dup(1))
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nothing, descriptor)
    libraries.load(())
    try:
        wanted, imitating, data = json.loads(channel.receive())
    except EOFError:
        return  # it was started early, and never needed
    harmless.patch_libraries()
    libraries.load(wanted)
    if imitating:
        refusals.watch(data, imitating)
    channel.send(b"")
    serve(channel)
