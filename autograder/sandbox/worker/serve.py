"""A worker's life: load a submission's module, then pass messages to a `Server` until the end."""

import gc
import os
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from marshal import dumps, loads
from pathlib import Path
from typing import Any

import msgpack

from autograder.sandbox.worker import generators, refusals
from autograder.sandbox.worker.channel import Channel
from autograder.sandbox.worker.link import Link
from autograder.sandbox.worker.loader import Loader
from autograder.sandbox.worker.messages import (
    ANSWERED,
    BLOCK,
    NEW_EXERCISE,
    NEW_TEST,
    REFUSAL,
    RELAYED,
    REPLY,
    USED,
    ServerSettings,
    pack,
)
from autograder.sandbox.worker.server import Server
from autograder.sandbox.worker.traces import Traces
from autograder.sandbox.worker.wire import Codec
from autograder.source.source import Source

_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def serve(channel: Channel, peer: Channel | None = None) -> None:
    with suppress(EOFError, BrokenPipeError):
        answer_one = start(channel, peer)
        while answer_one:
            answer_one()


def start(channel: Channel, peer: Channel | None = None) -> Callable[[], None] | None:
    """Load the modules, and return a function that answers the next message.

    `peer` leads to the other worker of a second test, and is used once the judge says so.
    """
    tempfile.tempdir = os.getcwd()
    warnings.simplefilter("ignore")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    generators.seed_new_generators()
    generators.reseed()

    def ask(question: bytes) -> Any:
        """Send a question and return its answer. The judge may make calls of its own meanwhile."""
        channel.send(question)
        while (message := msgpack.unpackb(channel.receive()))[0] not in (ANSWERED, RELAYED):
            channel.send(server.handle(*message))
        return message

    has_run = False

    def use_link(targets: dict[str, str]) -> None:
        channel.send(REPLY)
        if peer:
            link = Link(peer, server.answer_peer, targets, server.settings.message_limit)
            server.questions.link = link
            if targets:  # then this is the reference's worker
                link.serve()
                server.questions.link = None

    def answer_one() -> None:
        nonlocal has_run
        kind, fresh, content = msgpack.unpackb(channel.receive())
        if kind == "link":
            use_link(content)
            return
        if fresh >= NEW_EXERCISE and has_run and traces.found():
            channel.send(USED)
            return
        if fresh >= NEW_TEST:
            generators.reseed()
        has_run = True
        channel.send(server.handle(kind, fresh, content))

    request = Codec().decode(channel.receive())
    if "runner" in request:
        _run_beside(request["runner"], channel)
        return None
    server = Server(ServerSettings(**request.pop("settings")), ask, os.getcwd())
    sys.stdout = sys.stderr = server.output
    traces = _load(server, channel, **request)
    return answer_one


def _run_beside(runner: str, channel: Channel) -> None:
    """Write the files that come next, and hand over to a runner that is loaded already."""
    for name, content in msgpack.unpackb(channel.receive()).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    sys.modules[runner].run(
        lambda message: channel.send(msgpack.packb(message, unicode_errors="replace")),
        lambda: msgpack.unpackb(channel.receive()),
    )


def _load(
    server: Server,
    channel: Channel,
    modules: list[str],
    sources: dict[str, list[Any]],
    skip: list[tuple[str, int]],
    stand_ins: dict[str, list[str] | None],
    compiled: bytes,
) -> Traces:
    """Load the modules. The judge is told of each block, in case the worker does not survive it."""
    made: list[object] = []
    refusals.listeners.append(lambda refusal: channel.send(REFUSAL + refusal.encode()))

    def may_run(module: str, line: int) -> bool:
        if (module, line) in skip:
            return False
        channel.send(BLOCK + pack([module, line]))
        return True

    def put_in_stand_ins(module: str, namespace: dict[str, Any]) -> None:
        for exercise, parameters in stand_ins.items():
            home, _, name = exercise.partition(".")
            if home == module and not any(namespace.get(name, made) is other for other in made):
                function = server.questions.stand_in(
                    exercise, parameters or [], namespace.get(name)
                )
                namespace[name] = function() if parameters is None else function  # a variable
                made.append(namespace[name])

    texts_by_name = {name: Source(*fields) for name, fields in sources.items()}
    loader = Loader(texts_by_name, may_run=may_run, catches=BaseException)
    loader.compiled = loads(compiled) if compiled else {}
    loader.after_block = put_in_stand_ins
    loader.before_load = lambda module: channel.send(BLOCK + pack([module, 0]))
    server.encoder.is_loading = True
    server.module, *_ = [loader.load(name) for name in modules]
    server.encoder.is_loading = False
    skipped = [
        [module, line, server.encoder.repeatable(why)] for module, line, why in loader.skipped[:50]
    ]
    traces = Traces(map(loader.load, loader.loaded))
    code = b"" if compiled else dumps(loader.compiled)
    has_room = len(code) < server.settings.message_limit / 2
    channel.send(REPLY + pack([skipped, code if has_room else b""]))
    return traces
