"""A loopback stand-in for GitHub: its documented REST replies, over real git repositories."""

import base64
import itertools
import json
import re
import subprocess
import threading
import time
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

NOTHING = "0" * 40


def git(folder, *arguments, given=None):
    who = ["-c", "user.name=student", "-c", "user.email=student@localhost"]
    command = ["git", "-C", str(folder), *who, *map(str, arguments)]
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


class Reply(Exception):
    def __init__(self, status, body=None, headers=None):
        self.status, self.body, self.headers = status, body, headers or {}


@dataclass
class Repo:
    id: int
    name: str
    store: Path  # as on GitHub, forks share their objects
    private: bool = False
    parent: "Repo | None" = None
    created_at: str = "2026-09-01T00:00:00Z"
    default_branch: str = "main"
    branches: dict = field(default_factory=dict)
    activity: list = field(default_factory=list)
    pulls: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    runs: list = field(default_factory=list)
    dispatches: list = field(default_factory=list)
    deleted: bool = False
    # Still listed as a fork, as that of a flagged account is, but answers 404.
    hidden: bool = False
    # The numbers of pull requests that have been removed by GitHub, and answer 410.
    gone: set = field(default_factory=set)

    @property
    def owner(self):
        return self.name.partition("/")[0]


@dataclass
class Pull:
    number: int
    author: str
    fork: Repo
    branch: str
    sha: str
    created_at: str
    # The base branch's commit when it was opened, which GitHub does not keep up to date.
    base_sha: str
    state: str = "open"


class Hub:
    def __init__(self, folder):
        self.folder = folder
        self.now = "2026-10-01T09:00:00Z"
        self.repos, self.renamed = {}, {}
        # token: (login, {repository: permissions})
        self.tokens = {}
        self.requests = []
        # Called with (method, path) before each request; may raise a Reply.
        self.interfere = lambda method, path: None
        self._ids = itertools.count(1000)
        self._users = {}
        self._objects = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        for objects in self._objects.values():
            objects.close()

    # What people do on the site.

    def create(self, name, private=False):
        store = self.folder / f"{next(self._ids)}.git"
        git(self.folder, "init", "--bare", store)
        self._objects[store] = _Objects(store)
        self.repos[name] = Repo(next(self._ids), name, store, private)
        return self.repos[name]

    def fork(self, parent, login):
        name = f"{login}/{parent.name.partition('/')[2]}"
        fork = Repo(next(self._ids), name, parent.store, parent.private, parent, self.now)
        fork.branches = dict(parent.branches)
        self.repos[name] = fork
        return fork

    def delete(self, repo):
        self.repos.pop(repo.name).deleted = True

    def clone(self, repo, folder, branch=None):
        git(self.folder, "init", folder)
        git(folder, "fetch", repo.store, repo.branches[branch or repo.default_branch])
        git(folder, "checkout", "-B", "main", "FETCH_HEAD")
        return folder

    def push(self, folder, repo, branch="main"):
        git(folder, "push", repo.store, f"HEAD:refs/pushed/{next(self._ids)}")
        return self.move(repo, branch, git(folder, "rev-parse", "HEAD").decode().strip())

    def commits(self, repo, parent, changes):
        """A commit on `parent` for each {path: text, or (mode, text)}, all dated long ago."""
        refs, stream = [], b""
        for files in changes:
            refs.append(f"refs/pushed/{next(self._ids)}")
            stream += f"commit {refs[-1]}\ncommitter s <s@localhost> 1000000000 +0000\n".encode()
            stream += f"data {len(refs[-1])}\n{refs[-1]}\n".encode()
            stream += f"from {parent}\n".encode() if parent else b""
            for name, content in files.items():
                mode, text = content if isinstance(content, tuple) else ("100644", content)
                data = text.encode()
                stream += f"M {mode} inline {name}\ndata {len(data)}\n".encode() + data + b"\n"
        git(repo.store, "fast-import", "--quiet", given=stream)
        return git(repo.store, "rev-parse", *refs).decode().split()

    def edit(self, repo, files, branch="main", parent=None):
        parent = parent or repo.branches.get(branch) or repo.branches.get(repo.default_branch)
        return self.move(repo, branch, *self.commits(repo, parent, [files]))

    def move(self, repo, branch, sha):
        before = repo.branches.pop(branch, NOTHING)
        kind = "branch_creation" if before == NOTHING else "push"
        if sha == NOTHING:
            kind = "branch_deletion"
        else:
            repo.branches[branch] = sha
        entry = {"before": before, "after": sha, "ref": f"refs/heads/{branch}"}
        repo.activity.append(entry | {"timestamp": self.now, "activity_type": kind, "actor": None})
        for base in filter(None, [repo, repo.parent]):
            for pull in base.pulls:
                if pull.fork is repo and (pull.branch, pull.state) == (branch, "open"):
                    pull.sha = sha
                    base.runs.append((pull, sha, self.now))
        return sha

    def open_pull(self, base, fork, branch="main", author=None):
        sha = fork.branches[branch]
        number, base_sha = len(base.pulls) + 1, base.branches[base.default_branch]
        pull = Pull(number, author or fork.owner, fork, branch, sha, self.now, base_sha)
        base.pulls.append(pull)
        base.runs.append((pull, sha, self.now))
        return pull

    def comment(self, repo, number, login, body):
        url = f"{self.url}/repos/{repo.name}/issues/{number}"
        comment = {"id": next(self._ids), "issue_url": url, "user": self._user(login), "body": body}
        comment |= {"html_url": url, "created_at": self.now, "updated_at": self.now}
        comment |= {"author_association": "NONE", "performed_via_github_app": None}
        repo.comments.append(comment)
        return comment

    def comments_on(self, repo, number):
        return [c for c in repo.comments if c["issue_url"].endswith(f"/{number}")]

    def throttle(self, seconds, primary):
        """The reply to a request over the hourly quota, or over a secondary limit."""
        if not primary:
            body = {"message": "You have exceeded a secondary rate limit."}
            return Reply(429, body, {"retry-after": seconds})
        headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + seconds}
        return Reply(403, {"message": "API rate limit exceeded"}, headers)

    def too_quick(self):
        """The reply to a write that came too soon after others."""
        error = {"resource": "IssueComment", "code": "custom", "field": "base"}
        errors = [error | {"message": "was submitted too quickly"}]
        return Reply(422, {"message": "Validation Failed", "errors": errors})

    # The API. Its replies hold more than the client reads, with nulls where GitHub has them.

    def _user(self, login):
        id = self._users.setdefault(login, next(self._ids))
        return {"login": login, "id": id, "type": "User", "site_admin": False, "gravatar_id": ""}

    def _repo(self, repo):
        return {
            "id": repo.id,
            "full_name": repo.name,
            "owner": self._user(repo.owner),
            "default_branch": repo.default_branch,
            "created_at": repo.created_at,
            "forks_count": len(self._forks(repo)),
            "name": repo.name.partition("/")[2],
            "private": repo.private,
            "fork": repo.parent is not None,
            "pushed_at": repo.activity[-1]["timestamp"] if repo.activity else None,
            "topics": [],
            **dict.fromkeys(["description", "homepage", "language", "license", "mirror_url"]),
        }

    def _forks(self, repo):
        return [other for other in self.repos.values() if other.parent is repo]

    def _pull(self, pull):
        head = {
            "sha": pull.sha,
            "ref": pull.branch,
            "label": f"{pull.fork.owner}:{pull.branch}",
            "repo": None if pull.fork.deleted else self._repo(pull.fork),
        }
        fields = {"number": pull.number, "state": pull.state, "created_at": pull.created_at}
        fields |= {"title": "My work", "draft": False, "locked": False, "labels": []}
        fields |= dict.fromkeys(["body", "milestone", "merged_at", "merge_commit_sha"])
        base = {"ref": "main", "sha": pull.base_sha}
        return fields | {"user": self._user(pull.author), "head": head, "base": base}

    def answer(self, method, target, token, body):
        url = urlsplit(target)
        path, query = url.path, dict(parse_qsl(url.query))
        self.requests.append((method, path))
        self.interfere(method, path)
        if token not in self.tokens:
            raise Reply(401, {"message": "Bad credentials"})
        login, grants = self.tokens[token]
        if path == "/user":
            return Reply(200, self._user(login))
        key, rest = re.fullmatch(r"/(repos/[^/]+/[^/]+|repositories/\d+)(.*)", path).groups()
        if moved := self.renamed.get(key.removeprefix("repos/")):
            location = f"{self.url}/repositories/{moved.id}{rest}?{url.query}"
            return Reply(301 if method == "GET" else 307, {}, {"location": location})
        names = {f"repositories/{r.id}": r for r in self.repos.values()}
        names |= {f"repos/{name}".lower(): r for name, r in self.repos.items()}
        repo = names.get(key.lower())
        if repo is None or repo.hidden or (repo.private and repo.name not in grants):
            raise Reply(404, {"message": "Not Found"})

        def need(permission):
            held = grants.get(repo.name, ())
            reading = method == "GET"
            if f"{permission}:write" not in held and not (
                reading and (not repo.private or f"{permission}:read" in held)
            ):
                raise Reply(403, {"message": "Resource not accessible by personal access token"})

        def page(items, newest_first=True, cursor="page", within=None):
            items = items[::-1] if newest_first else items
            size, number = min(int(query.get("per_page", 30)), 100), int(query.get(cursor, 1))
            part, headers = items[(number - 1) * size : number * size], {}
            if number * size < len(items):
                following = urlencode(query | {cursor: number + 1})
                link = f"{self.url}/repositories/{repo.id}{rest}?{following}"
                headers["link"] = f'<{link}>; rel="next"'
            body = {"total_count": len(items), within: part} if within else part
            return Reply(200, body, headers)

        objects = self._objects[repo.store]
        descending = query.get("direction", "desc") == "desc"
        match method, rest.split("/")[1:]:
            case "GET", []:
                return Reply(200, self._repo(repo))
            case "GET", ["forks"]:
                return page(list(map(self._repo, self._forks(repo))), query.get("sort") != "oldest")
            case "GET", ["pulls"]:
                need("pull_requests")
                pulls = [p for p in repo.pulls if query.get("state", "open") in ("all", p.state)]
                return page(list(map(self._pull, pulls)), descending)
            case "GET", ["branches"]:
                need("contents")
                return page([{"name": b, "commit": {"sha": c}} for b, c in repo.branches.items()])
            case "GET", ["activity"]:
                need("contents")
                return page(repo.activity, descending, cursor="after")
            case "GET", ["actions", "runs"]:
                need("actions")
                runs = [
                    {"head_sha": sha, "created_at": when, "conclusion": None, "pull_requests": []}
                    for pull, sha, when in repo.runs
                    if (pull.author, pull.branch) == (query["actor"], query["branch"])
                ]
                return page(runs, within="workflow_runs")
            case "GET", ["git", "trees" | "blobs" as kind, sha]:
                need("contents")
                if not repo.branches:
                    raise Reply(409, {"message": "Git Repository is empty."})
                if kind == "blobs" and not re.fullmatch("[0-9a-f]{40}", sha):
                    raise Reply(422, {"message": "The sha parameter must be exactly 40 characters"})
                if kind == "blobs":
                    content = base64.encodebytes(objects.read(f"{sha}^{{blob}}")).decode()
                    return Reply(200, {"sha": sha, "encoding": "base64", "content": content})
                entries = list(objects.entries(sha, "recursive" in query))
                return Reply(200, {"sha": sha, "tree": entries, "truncated": False})
            case "GET", ["issues", "comments"]:
                need("pull_requests")
                return page(repo.comments, newest_first=False)
            case "POST", ["issues", number, "comments"]:
                need("pull_requests")
                if int(number) in repo.gone:
                    raise Reply(410, {"message": "This issue was deleted"})
                return Reply(201, self.comment(repo, number, login, _short_enough(body["body"])))
            case "PATCH", ["issues", "comments", id]:
                need("pull_requests")
                for comment in (c for c in repo.comments if c["id"] == int(id)):
                    comment["body"] = _short_enough(body["body"])
                    return Reply(200, comment)
            case "POST", ["actions", "workflows", workflow, "dispatches"]:
                need("actions")
                if body["ref"] not in repo.branches:
                    raise Reply(422, {"message": f"No ref found for: {body['ref']}"})
                repo.dispatches.append(workflow)
                return Reply(204)
        raise Reply(404, {"message": "Not Found"})


def _short_enough(body):
    if len(body) > 65_536:
        raise Reply(422, {"message": "Body is too long (maximum is 65536 characters)"})
    return body


class _Objects:
    """Reads a repository through one `git` process, since a class makes thousands of requests."""

    def __init__(self, store):
        command = ["git", "-C", str(store), "cat-file", "--batch"]
        self._git = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._lock = threading.Lock()
        self._size = cache(lambda sha: len(self.read(sha)))

    def close(self):
        self._git.communicate()

    def read(self, name):
        with self._lock:
            self._git.stdin.write(f"{name}\n".encode())
            self._git.stdin.flush()
            size = self._git.stdout.readline().split()[-1]
            if not size.isdigit():
                raise Reply(404, {"message": "Not Found"})
            return self._git.stdout.read(int(size) + 1)[:-1]

    def entries(self, tree, recursive, above=""):
        for mode, name, id in re.findall(
            rb"(?s)(\d+) (.*?)\0(.{20})", self.read(f"{tree}^{{tree}}")
        ):
            mode, path, sha = mode.decode().zfill(6), above + name.decode(), id.hex()
            kind = {"040000": "tree", "160000": "commit"}.get(mode, "blob")
            entry = {"path": path, "mode": mode, "type": kind, "sha": sha}
            yield entry | {"size": self._size(sha)} if kind == "blob" else entry
            if kind == "tree" and recursive:
                yield from self.entries(sha, recursive, f"{path}/")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "null")
        token = self.headers.get("authorization", "").removeprefix("Bearer ")
        try:
            reply = self.server.hub.answer(self.command, self.path, token, body)
        except Reply as raised:
            reply = raised
        data = b"" if reply.body is None else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in (reply.headers | {"content-length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass
