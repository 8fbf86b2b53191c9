"""GitHub's REST API, with its rate limits, and the parts of its replies that we read."""

import os
import re
import time
from datetime import datetime
from typing import Annotated, Any

import httpx
from msgspec import Meta, Struct

from autograder.errors import InputError
from autograder.github.client import BadToken, Client, Refused

Sha = Annotated[str, Meta(pattern=r"^[0-9a-f]{40,64}\Z")]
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


def repository_name(text: str) -> str:
    """OWNER/NAME, from that or from an address as GitHub shows it."""
    if found := _REPOSITORY.fullmatch(text.strip()):
        return found[1]
    raise InputError(f"{text!r} is not a repository. Write it as OWNER/NAME.")


class GitHub(Client):
    name, sent_once = "GitHub", "POST"

    def __init__(self, patience: float) -> None:
        token = (os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN") or "").strip()
        if not re.fullmatch(r"[!-~]+", token):
            raise InputError(
                "There is no GitHub token. Put one in GH_TOKEN or, for a workflow, in the secret "
                "that docs/github.md names."
            )
        self._has_written = False
        http = httpx.Client(
            base_url=os.environ.get("GITHUB_API_URL") or "https://api.github.com",
            headers={
                "Accept": "application/vnd.github+json",
                "Authorization": f"Bearer {token}",
                "X-GitHub-Api-Version": "2022-11-28",
            },
            follow_redirects=True,  # a renamed repository
            timeout=60,
        )
        super().__init__(http, patience)

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        if method != "GET":
            if self._has_written:
                time.sleep(SECONDS_BETWEEN_WRITES)
            self._has_written = True
        return super().request(method, path, **options)

    def _throttle(self, reply: httpx.Response, earlier: int) -> float | None:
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

    def _refusal(self, request: str, reply: httpx.Response) -> InputError:
        if reply.status_code == 401:
            return BadToken("GitHub does not accept the token. Has it expired? See docs/github.md.")
        advice = {
            403: " Check the token's permissions against docs/github.md.",
            404: " Check the name, and that the token may read that repository.",
            409: " The repository is empty, or GitHub is still making it.",
            410: " It has been deleted, or this feature is off in the repository's settings.",
        }.get(reply.status_code, f" {reply.text[:200]}")
        message = f"GitHub refused {request}: {reply.status_code} {reply.reason_phrase}.{advice}"
        return Refused(message, reply.status_code)
