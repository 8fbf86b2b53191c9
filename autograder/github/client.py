"""A client of a REST API, with paging, retries and rate limits. GitHub's and Canvas's extend it."""

import sys
import time
from collections.abc import Iterator
from typing import Any, ClassVar, Self, TypeVar

import httpx
import msgspec

from autograder.errors import GraderFault, InputError

T = TypeVar("T")
_RETRIES = 4


class Refused(InputError):
    """One request failed for good; others may still work."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class BadToken(InputError):
    """No request can work."""


class Throttled(GraderFault):
    """The rate limit lasts longer than we may wait."""


class Client:
    """Sends requests, and waits up to `patience` seconds in all for rate limits to end."""

    name: ClassVar[str]
    # A request with this method may have taken effect, and another would make a second comment.
    sent_once: ClassVar[str]

    def __init__(self, http: httpx.Client, patience: float) -> None:
        self._http = http
        self._patience = patience

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(self, path: str, kind: type[T], **query: str) -> T:
        return parse(self.request("GET", path, params=query), kind)

    def each(self, path: str, kind: type[T], within: str = "", **query: str) -> Iterator[T]:
        """Yield every item of a paged list, which some replies hold `within` a field."""
        reply = self.request("GET", path, params={**query, "per_page": "100"})
        while True:
            yield from parse(reply, list[kind], within)  # type: ignore[valid-type]
            if "next" not in reply.links:
                return
            following = reply.url.join(reply.links["next"]["url"])
            if (following.scheme, following.netloc) != (reply.url.scheme, reply.url.netloc):
                raise GraderFault(f"The next page of {path} is on another server.")
            reply = self.request("GET", str(following))

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        failures = throttles = 0
        shown = f"{method} {path.partition('?')[0]}"  # a query can hold a file's signature
        while True:
            try:
                reply = self._http.request(method, path, **options)
                trouble = f"HTTP {reply.status_code}" if reply.is_server_error else ""
            except httpx.RequestError as error:
                trouble = str(error) or type(error).__name__
            if trouble:
                if method == self.sent_once or failures == _RETRIES:
                    raise GraderFault(f"{self.name} did not answer {shown}: {trouble}")
                time.sleep(2**failures / 2)
                failures += 1
            elif (seconds := self._throttle(reply, throttles)) is not None:
                self._wait(seconds)
                throttles += 1
            elif reply.is_success:
                return reply
            else:
                raise self._refusal(shown, reply)

    def _wait(self, seconds: float) -> None:
        if seconds > self._patience:
            raise Throttled(f"{self.name}'s rate limit lasts another {seconds / 60:.0f} minutes.")
        self._patience -= seconds
        print(f"Waiting {seconds:.0f} s for {self.name}'s rate limit.", file=sys.stderr)
        time.sleep(seconds)

    def _throttle(self, reply: httpx.Response, earlier: int) -> float | None:
        """Return the seconds to wait, if the reply is a rate limit."""
        raise NotImplementedError

    def _refusal(self, request: str, reply: httpx.Response) -> InputError:
        raise NotImplementedError


def parse(reply: httpx.Response, kind: type[T], within: str = "") -> T:
    try:
        data = msgspec.json.decode(reply.content)
        return msgspec.convert(data[within] if within else data, kind)
    except (msgspec.MsgspecError, KeyError, TypeError) as error:
        raise GraderFault(f"Cannot understand the reply from {reply.url.path}: {error}") from None
