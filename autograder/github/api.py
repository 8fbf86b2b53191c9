"""GitHub's REST API, with its paging and rate limits, and the parts of its replies that we read."""

import os
import re
import sys
import time
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Self, TypeVar

import httpx
import msgspec
from msgspec import Meta, Struct

from autograder.errors import GraderFault, InputError

T = TypeVar("T")
Sha = Annotated[str, Meta(pattern=r"^[0-9a-f]{40,64}\Z")]
_RETRIES = 4
# GitHub asks for a pause between requests that write.
SECONDS_BETWEEN_WRITES = 1.0
_TOO_QUICK = re.compile(r"rate limit|too quickly|abuse", re.IGNORECASE)
_REPOSITORY = re.compile(
    r"(?:(?:https?://|git@)?[\w-]+\.[\w.-]+[/:])?([\w-]+/(?!\.+(?:/|$))[\w.-]+?)(?:\.git)?(?:/.*)?",
    re.ASCII,
)


class User(Struct, frozen=True):
    id: int
    login: str


class Repository(Struct, frozen=True):
    id: int
    full_name: str
    owner: User
    default_branch: str = ""
    forks_count: int = 0
    created_at: datetime | None = None


class Head(Struct, frozen=True):
    sha: Sha
    ref: str
    label: str | None = None
    # None once the fork is deleted.
    repo: Repository | None = None


class Pull(Struct, frozen=True):
    number: int
    state: str
    created_at: datetime
    head: Head
    user: User | None = None


class Refused(InputError):
    """One request failed for good; others may still work."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class BadToken(InputError):
    """No request can work."""


class Throttled(GraderFault):
    """The rate limit lasts longer than we may wait."""


def repository_name(text: str) -> str:
    """OWNER/NAME, from that or from an address as GitHub shows it."""
    if found := _REPOSITORY.fullmatch(text.strip()):
        return found[1]
    raise InputError(f"{text!r} is not a repository. Write it as OWNER/NAME.")


class GitHub:
    """`patience` is the seconds that it may spend, in all, waiting for rate limits to end."""

    def __init__(self, patience: float) -> None:
        token = (os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN") or "").strip()
        if not re.fullmatch(r"[!-~]+", token):
            raise InputError(
                "There is no GitHub token. Put one in GH_TOKEN or, for a workflow, in the secret "
                "that docs/github.md names."
            )
        self._patience = patience
        self._has_written = False
        self._http = httpx.Client(
            base_url=os.environ.get("GITHUB_API_URL") or "https://api.github.com",
            headers={
                "Accept": "application/vnd.github+json",
                "Authorization": f"Bearer {token}",
                "X-GitHub-Api-Version": "2022-11-28",
            },
            follow_redirects=True,  # a renamed repository
            timeout=60,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(self, path: str, kind: type[T], **query: str) -> T:
        return _parse(self.request("GET", path, params=query), kind)

    def each(self, path: str, kind: type[T], within: str = "", **query: str) -> Iterator[T]:
        """Every item of a list, which some replies hold `within` a field."""
        reply = self.request("GET", path, params={**query, "per_page": "100"})
        while True:
            yield from _parse(reply, list[kind], within)  # type: ignore[valid-type]
            if "next" not in reply.links:
                return
            following = reply.url.join(reply.links["next"]["url"])
            if (following.scheme, following.netloc) != (reply.url.scheme, reply.url.netloc):
                raise GraderFault(f"The next page of {path} is on another server.")
            reply = self.request("GET", str(following))

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        failures = throttles = 0
        if method != "GET":
            if self._has_written:
                time.sleep(SECONDS_BETWEEN_WRITES)
            self._has_written = True
        while True:
            try:
                reply = self._http.request(method, path, **options)
                trouble = f"HTTP {reply.status_code}" if reply.is_server_error else ""
            except httpx.RequestError as error:
                trouble = str(error) or type(error).__name__
            if trouble:
                # A POST may have taken effect, and another would make a second comment.
                if method == "POST" or failures == _RETRIES:
                    raise GraderFault(f"GitHub did not answer {method} {path}: {trouble}")
                time.sleep(2**failures / 2)
                failures += 1
            elif (seconds := _throttle(reply, throttles)) is not None:
                self._wait(seconds)
                throttles += 1
            elif reply.is_success:
                return reply
            else:
                raise _refusal(method, path, reply)

    def _wait(self, seconds: float) -> None:
        if seconds > self._patience:
            raise Throttled(f"GitHub's rate limit lasts another {seconds / 60:.0f} minutes.")
        self._patience -= seconds
        print(f"Waiting {seconds:.0f} s for GitHub's rate limit.", file=sys.stderr)
        time.sleep(seconds)


def _throttle(reply: httpx.Response, earlier: int) -> float | None:
    """The seconds to wait, if the reply is a rate limit."""
    # A write that comes too soon may be refused as invalid, with 422.
    status = reply.status_code
    says_so = status == 429 or (status in (403, 422) and _TOO_QUICK.search(reply.text))
    if status != 403 and not says_so:
        return None
    if reply.headers.get("retry-after", "").isdigit():
        return max(1, int(reply.headers["retry-after"]))
    reset = reply.headers.get("x-ratelimit-reset", "")
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdigit():
        return max(1, int(reset) - time.time())
    return 60 << earlier if says_so else None


def _refusal(method: str, path: str, reply: httpx.Response) -> InputError:
    if reply.status_code == 401:
        return BadToken("GitHub does not accept the token. Has it expired? See docs/github.md.")
    advice = {
        403: " Check the token's permissions against docs/github.md.",
        404: " Check the name, and that the token may read that repository.",
        409: " The repository is empty, or GitHub is still making it.",
        410: " It has been deleted, or this feature is turned off in the repository's settings.",
    }.get(reply.status_code, f" {reply.text[:200]}")
    message = f"GitHub refused {method} {path}: {reply.status_code} {reply.reason_phrase}.{advice}"
    return Refused(message, reply.status_code)


def _parse(reply: httpx.Response, kind: type[T], within: str = "") -> T:
    try:
        data = msgspec.json.decode(reply.content)
        return msgspec.convert(data[within] if within else data, kind)
    except (msgspec.MsgspecError, KeyError, TypeError) as error:
        raise GraderFault(f"Cannot understand the reply from {reply.url.path}: {error}") from None
