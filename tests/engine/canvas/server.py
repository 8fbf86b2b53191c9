"""A stand-in for Canvas and its file host, on loopback. It follows Canvas's own source.

A part that names a file of instructure/canvas-lms has that file's behaviour.
"""

import email
import json
import math
import re
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, urlencode, urlsplit

TOKEN = "7~not-a-real-token"
TEST_STUDENT = 9999
_TASK = r"/api/v1/courses/1/assignments/(\d+)"


class Reply(Exception):
    def __init__(self, status, body=b"", **headers):
        self.status, self.headers = status, {k.replace("_", "-"): v for k, v in headers.items()}
        self.body = body if isinstance(body, bytes) else json.dumps(body).encode()


def unauthorized():
    """A lack of rights is 401 too, but with no WWW-Authenticate."""
    return Reply(401, {"status": "unauthorized", "errors": [{"message": "user not authorized"}]})


def throttled(status):
    """request_throttle.rb: plain text, with no Retry-After. Newer servers answer 429."""
    return Reply(status, b"%d (Rate Limit Exceeded)\n" % status, X_Rate_Limit_Remaining="0.0")


def stamp(time):
    return time and time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class Submission:
    user: int
    due: datetime | None
    time: datetime | None = None
    attempt: int | None = None
    files: tuple = ()
    kind: str | None = None
    # As entered, before any late penalty.
    score: float | None = None
    excused: bool | None = None
    matches: bool = True
    posted: bool = False
    # The ids of each comment's files.
    comments: list = field(default_factory=list)


@dataclass
class Assignment:
    id: int
    due: datetime | None
    submissions: dict
    points: float = 3
    group_set: int | None = None
    individually: bool = False
    manual: bool = False
    # Any other fields of its JSON.
    extra: dict = field(default_factory=dict)


@dataclass
class Request:
    host: str
    method: str
    path: str
    params: dict
    headers: object
    body: bytes

    def __str__(self):
        return f"{self.method} {self.path}"

    def one(self, name, default=None):
        return self.params.get(name, [default])[-1]


class Canvas:
    def __init__(self):
        self._servers = {name: _serve(self, name) for name in ("canvas", "files")}
        self.url, self.file_host = (
            f"http://127.0.0.1:{s.server_port}" for s in self._servers.values()
        )
        self.lock, self._ids = threading.Lock(), count(5000)
        self.users, self.groups, self.assignments, self.files = {}, {}, {}, {}
        self.token, self.page_limit, self.late_percent = TOKEN, 100, None
        # Someone who may not open the People page is shown only the groups that they are in.
        self.shows_people = True
        # "s3" redirects after an upload, "instfs" answers 201, and "local" is Canvas itself.
        self.storage = "s3"
        # Every request, and every grade that one gave: (assignment, user, grade).
        self.requests, self.graded = [], []
        # Called with each request, before and after it takes effect. They may raise a Reply.
        self.before = self.after = lambda request: None

    def close(self):
        for server in self._servers.values():
            server.shutdown()
            server.server_close()

    # What people do in Canvas.

    def enrol(self, size):
        for n in range(1, size + 1):
            user = {"id": 100 + n, "name": f"Student {n}", "sortable_name": f"{n:03}, Student"}
            self.users[100 + n] = user | {"sis_user_id": None, "login_id": f"student-{n:02}"}

    def add_group(self, name, users, group_set=1):
        self.groups[next(self._ids)] = {"name": name, "set": group_set, "users": list(users)}

    def add_assignment(self, due, **settings):
        id, everyone = next(self._ids), [*self.users, TEST_STUDENT]
        self.assignments[id] = Assignment(
            id, due, {u: Submission(u, due) for u in everyone}, **settings
        )
        return self.assignments[id]

    def submit(self, task, user, time, files):
        """abstract_assignment.rb, submit_homework: each member gets a copy, in either setting."""
        ids = tuple(self._store(name, text.encode()) for name, text in files.items())
        for there in self._group_of(task, user):
            there.time, there.files, there.attempt = time, ids, (there.attempt or 0) + 1
            there.matches = there.score is None
            there.kind = "online_upload" if files else "online_text_entry"

    def submit_link(self, task, user, time):
        """submission.rb, get_web_snapshot: a picture of the page is listed as an attachment."""
        self.submit(task, user, time, {})
        for there in self._group_of(task, user):
            there.kind, there.files = "online_url", (self._store("snapshot.png", b"\x89PNG"),)

    def grade(self, task, user, score=None, excuse=False):
        """abstract_assignment.rb, grade_student and save_grade_to_submission.

        Returns those who were graded, in the order of their ids.
        """
        alone, graded = task.individually or excuse, []
        for there in [task.submissions[user]] if alone else self._group_of(task, user):
            if there.user == user or not there.excused:
                there.score, there.excused, there.matches = score, excuse, True
                there.posted |= not task.manual
                graded.append(there.user)
        return sorted(graded)

    def seen_by(self, task, user):
        """The grade, and the text of each comment's files, once the teacher has posted them."""
        there = task.submissions[user]
        pages = [self.files[id]["data"].decode() for ids in there.comments for id in ids]
        return "EX" if there.excused else self._scores(task, there)["score"], pages

    def _group_of(self, task, user):
        groups = (g["users"] for g in self.groups.values() if g["set"] == task.group_set)
        members = next((users for users in groups if user in users), [user])
        return [task.submissions[member] for member in members if member in task.submissions]

    def _store(self, name, data, **more):
        self.files[id := next(self._ids)] = {"name": name, "data": data, "ready": True, **more}
        return id

    # Its JSON.

    def _scores(self, task, there):
        """submission.rb, score_late_or_none; late_policy.rb, points_deducted."""
        seconds = (there.time - there.due).total_seconds() if there.time and there.due else 0
        late, taken = seconds > 0 and not there.excused, None
        if late and there.score is not None:
            days = math.ceil(seconds / 86400)
            taken = min(there.score, task.points * (self.late_percent or 0) * days / 100)
        score = there.score and there.score - (taken or 0)
        return {
            "late": late,
            "score": score,
            "entered_score": there.score,
            "points_deducted": taken,
        }

    def _file(self, id):
        """lib/api/v1/attachment.rb."""
        file, url = self.files[id], f"{self.url}/files/{id}/download?download_frd=1&verifier=v{id}"
        return {"id": id, "display_name": file["name"], "size": len(file["data"]), "url": url}

    def _submission(self, task, there, includes):
        """lib/api/v1/submission.rb and submission_comment.rb. No files means no `attachments`."""
        data = self._scores(task, there) | {
            "user_id": there.user,
            "submitted_at": stamp(there.time),
            "cached_due_date": stamp(there.due),
            "attempt": there.attempt,
            "submission_type": there.kind,
            "excused": there.excused,
            "late_policy_status": None,
            "grade_matches_current_submission": there.matches,
            "posted_at": "2026-12-01T00:00:00Z" if there.posted else None,
        }
        if there.files:
            data["attachments"] = list(map(self._file, there.files))
        if "submission_comments" in includes:
            data["submission_comments"] = [
                {"comment": "..."} | ({"attachments": list(map(self._file, ids))} if ids else {})
                for ids in there.comments
            ]
        return data

    def _page(self, request, items):
        """doc/api/pagination.md: 10 by default, a limit of its own, and perhaps no `last`."""
        size = min(int(request.one("per_page", 10)), self.page_limit)
        page = int(request.one("page", 1))
        links = {"current": page, "first": 1}
        if page * size < len(items):
            links["next"] = page + 1
        queries = {rel: urlencode(request.params | {"page": [n]}, True) for rel, n in links.items()}
        link = ",".join(f'<{self.url}{request.path}?{q}>; rel="{r}"' for r, q in queries.items())
        return Reply(200, items[(page - 1) * size : page * size], Link=link)

    # Its routes.

    def answer(self, request):
        if request.host == "files" or request.path == "/files_api":
            return self._storage(request)
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            errors = {"errors": [{"message": "Invalid access token."}]}
            return Reply(401, errors, WWW_Authenticate='Bearer realm="canvas-lms"')
        routes = {
            rf"GET {_TASK}": self._show_assignment,
            rf"GET {_TASK}/submissions": self._list_submissions,
            rf"GET {_TASK}/submissions/(\d+)": self._show_submission,
            rf"PUT {_TASK}/submissions/(\d+)": self._update,
            rf"POST {_TASK}/submissions/(\d+)/comments/files": self._announce,
            r"GET /api/v1/courses/1/users": self._list_users,
            r"GET /api/v1/courses/1/groups": self._list_groups,
            r"GET /api/v1/courses/1/late_policy": self._late_policy,
            r"GET /api/v1/files/(\d+)(?:/create_success)?": self._confirm,
            r"GET /files/(\d+)/download": self._download,
        }
        for pattern, route in routes.items():
            if found := re.fullmatch(pattern, str(request)):
                try:
                    return route(request, *map(int, found.groups()))
                except KeyError:
                    break
        return Reply(404, {"errors": [{"message": "The specified resource does not exist."}]})

    def _show_assignment(self, request, id):
        """lib/api/v1/assignment.rb. A teacher is shown the latest of the overridden dates."""
        task = self.assignments[id]
        due = task.due
        if due and request.one("override_assignment_dates") != "false":
            due = max(there.due or due for there in task.submissions.values())
        data = {"id": id, "name": f"Task {id}", "due_at": stamp(due), "grading_type": "points"}
        data |= {"points_possible": task.points, "group_category_id": task.group_set}
        data |= {"grade_group_students_individually": task.individually, "published": True}
        return Reply(200, data | {"post_manually": task.manual} | task.extra)

    def _list_submissions(self, request, id):
        """submissions_api_controller.rb, index. It has the test student too."""
        task, includes = self.assignments[id], request.params.get("include[]", [])
        ordered = (task.submissions[user] for user in sorted(task.submissions))
        return self._page(request, [self._submission(task, there, includes) for there in ordered])

    def _show_submission(self, request, id, user):
        task, includes = self.assignments[id], request.params.get("include[]", [])
        return Reply(200, self._submission(task, task.submissions[user], includes))

    def _update(self, request, id, user):
        """submissions_api_controller.rb, update: the grade first, and then the comment.

        A comment that comes with a grade goes to the first who was graded, whoever was named.
        """
        task = self.assignments[id]
        if user not in task.submissions:
            return unauthorized()
        grade = request.one("submission[posted_grade]")
        excuse = request.one("submission[excuse]") == "true"
        if grade and excuse:
            return Reply(400, {"error": "A grade and an excusal cannot go together."})
        if grade or excuse:
            self.graded.append((id, user, grade or "EX"))
            user = self.grade(task, user, grade and float(grade), excuse)[0]
        if any(name.startswith("comment[") for name in request.params):
            ids = list(map(int, request.params.get("comment[file_ids][]", [])))
            if not all(self.files[file].get("task") == id for file in ids):
                return unauthorized()
            to_all = request.one("comment[group_comment]") in ("true", "1")
            for there in self._group_of(task, user) if to_all else [task.submissions[user]]:
                there.comments.append([file for file in ids if self.files[file]["ready"]])
        return Reply(200, self._submission(task, task.submissions[user], ["submission_comments"]))

    def _list_users(self, request):
        """lib/user_search.rb. The test student's enrolment is of another type."""
        users = self._by_name(self.users)
        if request.params.get("enrollment_type[]") != ["student"]:
            users.append({"id": 1, "name": "Teacher"})
        return self._page(request, users)

    def _list_groups(self, request):
        """groups_controller.rb, context_index; lib/api/v1/group.rb. It lists every set."""
        groups = []
        for id, group in self.groups.items() if self.shows_people else ():
            groups.append({"id": id, "name": group["name"], "group_category_id": group["set"]})
            if "users" in request.params.get("include[]", []):
                groups[-1]["users"] = self._by_name(group["users"])
        return self._page(request, groups)

    def _by_name(self, ids):
        return sorted((self.users[id] for id in ids), key=lambda user: user["sortable_name"])

    def _late_policy(self, request):
        """late_policy_controller.rb: 404 if the course has never had one."""
        if self.late_percent is None:
            raise KeyError
        policy = {"late_submission_deduction_enabled": bool(self.late_percent)}
        policy["late_submission_deduction"] = float(self.late_percent or 5)
        return Reply(200, {"late_policy": policy})

    def _download(self, request, id):
        return Reply(302, Location=f"{self.file_host}/{id}?signature=s{id}")

    def _announce(self, request, id, user):
        """submission_comments_api_controller.rb, create_file; doc/api/file_uploads.md."""
        if user not in self.users:
            raise KeyError
        file = self._store(request.one("name"), b"", ready=False, task=id)
        url = f"{self.url}/files_api" if self.storage == "local" else f"{self.file_host}/"
        return Reply(200, {"upload_url": url, "upload_params": {"key": file, "policy": f"p{file}"}})

    def _confirm(self, request, id):
        self.files[id]["ready"] |= request.one("uuid") == f"u{id}"
        return Reply(200, self._file(id))

    def _storage(self, request):
        if "Authorization" in request.headers:
            return Reply(400, b"<Error>Only one auth mechanism allowed</Error>")
        if request.method == "GET":
            id = int(request.path[1:])
            is_signed = request.one("signature") == f"s{id}"
            return Reply(200, self.files[id]["data"]) if is_signed else Reply(403)
        head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
        parts = email.message_from_bytes(head + request.body).get_payload()
        form = {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in parts
        }
        if list(form) != ["key", "policy", "file"] or form["policy"] != b"p" + form["key"]:
            return Reply(403, b"<Error>The signature does not match</Error>")
        id = int(form["key"])
        self.files[id] |= {"data": form["file"], "ready": self.storage == "instfs"}
        if self.storage == "instfs":
            return Reply(201, Location=f"{self.url}/api/v1/files/{id}")
        return Reply(303, Location=f"{self.url}/api/v1/files/{id}/create_success?uuid=u{id}")


def _serve(canvas, host):
    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            url = urlsplit(self.path)
            params = parse_qs(url.query)
            if self.headers.get("Content-Type") == "application/x-www-form-urlencoded":
                params |= parse_qs(body.decode())
            request = Request(host, self.command, url.path, params, self.headers, body)
            with canvas.lock:
                canvas.requests.append(request)
                try:
                    canvas.before(request)
                    reply = canvas.answer(request)
                    canvas.after(request)
                except Reply as other:
                    reply = other
            self.send_response(reply.status)
            for name, value in {**reply.headers, "Content-Length": len(reply.body)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(reply.body)

        do_POST = do_PUT = do_GET

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    return server
