"""One assignment in Canvas's REST API, and the parts of its replies that we read."""

import os
import re
from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any, TypeVar

import httpx
from msgspec import Struct

from autograder.classroom.marks.sheet import number
from autograder.errors import GraderFault, InputError
from autograder.github.client import BadToken, Client, Refused, parse
from autograder.progress import track

_ADDRESS = re.compile(
    r"(https://[\w.-]+|http://(?:127\.0\.0\.1|localhost))(:\d{1,5})?"
    r"(/courses/[\d~]+)(/assignments/[\d~]+)(?:[/?#].*)?",
    re.ASCII,
)
T = TypeVar("T")
_PATIENCE = 3600
_FAULTS_IN_A_ROW = 3


class CanvasUser(Struct, frozen=True):
    id: int
    name: str = ""
    # Canvas shows these only to a token that may see them.
    sis_user_id: str | None = None
    login_id: str | None = None
    email: str | None = None


class CanvasGroup(Struct, frozen=True):
    id: int
    name: str
    users: tuple[CanvasUser, ...]
    group_category_id: int | None = None


class CanvasFile(Struct, frozen=True):
    id: int
    display_name: str = ""
    url: str = ""
    size: int | None = None


class CanvasComment(Struct, frozen=True):
    attachments: tuple[CanvasFile, ...] = ()


class CanvasSubmission(Struct, frozen=True):
    """Canvas has one for each student who is assigned the work, even if nothing is handed in."""

    user_id: int
    cached_due_date: datetime | None
    # Before Canvas's own late penalty.
    entered_score: float | None
    late: bool
    submitted_at: datetime | None = None
    attempt: int | None = None
    submission_type: str | None = None
    attachments: tuple[CanvasFile, ...] = ()
    excused: bool | None = None
    late_policy_status: str | None = None
    grade_matches_current_submission: bool = True
    posted_at: datetime | None = None
    submission_comments: tuple[CanvasComment, ...] = ()

    @property
    def grade(self) -> str:
        return "EX" if self.excused else number(self.entered_score, 2)

    @property
    def time(self) -> str:
        return self.submitted_at.isoformat() if self.submitted_at else ""

    @property
    def files(self) -> tuple[CanvasFile, ...]:
        """What was handed in. A link's attachment is Canvas's own picture of the page."""
        return () if self.submission_type == "online_url" else self.attachments

    def has_comment_with(self, file: int) -> bool:
        return any(f.id == file for c in self.submission_comments for f in c.attachments)


class CanvasAssignment(Struct, frozen=True):
    """The assignment, as it is set up in Canvas."""

    name: str
    grading_type: str
    due_at: datetime | None = None
    points_possible: float | None = None
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = None
    post_manually: bool = False
    published: bool = True
    moderated_grading: bool | None = None
    anonymize_students: bool | None = None


class _CanvasLatePolicy(Struct):
    late_submission_deduction_enabled: bool
    late_submission_deduction: float


class _Upload(Struct):
    upload_url: str
    upload_params: dict[str, Any]


class CanvasClient(Client):
    name, sent_once = "Canvas", "PUT"

    def __init__(self, assignment: str, address: str) -> None:
        if not (found := _ADDRESS.fullmatch(address.strip())):
            raise InputError(
                f"Give {assignment} the address of its page in Canvas, in pyproject.toml: "
                'canvas_url = "https://HOST/courses/NUMBER/assignments/NUMBER"'
            )
        self._token = os.environ.get("CANVAS_TOKEN", "").strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise InputError(
                "Put a Canvas token, and nothing else, in CANVAS_TOKEN: see docs/lms.md."
            )
        host = found[1].lower() + (found[2] or "")
        self._course, self._task = found[3], found[3] + found[4]
        self.address = host + self._task
        http = httpx.Client(
            base_url=f"{host}/api/v1",
            event_hooks={"request": [self._sign]},
            follow_redirects=True,  # files are kept on another host
            timeout=120,
            trust_env=host.startswith("https:"),  # otherwise a proxy could read the token
        )
        super().__init__(http, _PATIENCE)

    def task(self) -> CanvasAssignment:
        try:
            task = self.get(self._task, CanvasAssignment, override_assignment_dates="false")
        except GraderFault as fault:  # this is each command's first request
            raise GraderFault(f"{fault}\nCheck that {self.address} opens the assignment.") from None
        if task.anonymize_students:
            raise InputError(f"{task.name} is graded anonymously, so use Canvas's download.")
        return task

    def students(self) -> dict[int, CanvasUser]:
        """Return the class, which leaves out Canvas's test student."""
        query = {"enrollment_type[]": "student", "include[]": "email"}
        return {user.id: user for user in self.each(f"{self._course}/users", CanvasUser, **query)}

    def groups(self, task: CanvasAssignment) -> list[CanvasGroup]:
        if task.group_category_id is None:
            return []
        groups = self.each(f"{self._course}/groups", CanvasGroup, **{"include[]": "users"})
        return [group for group in groups if group.group_category_id == task.group_category_id]

    def submissions(self) -> dict[int, CanvasSubmission]:
        query = {"include[]": "submission_comments"}
        return {
            s.user_id: s for s in self.each(f"{self._task}/submissions", CanvasSubmission, **query)
        }

    def submission(self, user: int) -> CanvasSubmission:
        return self.get(f"{self._task}/submissions/{user}", CanvasSubmission)

    def charges_lateness(self) -> bool:
        try:
            reply = self.request("GET", f"{self._course}/late_policy")
        except Refused as refusal:
            if refusal.status != 404:  # a course that has never had a policy
                raise
            return False
        policy = parse(reply, _CanvasLatePolicy, "late_policy")
        return policy.late_submission_deduction_enabled and policy.late_submission_deduction > 0

    def download(self, file: CanvasFile) -> bytes:
        reply = self.request("GET", file.url)
        if file.size not in (None, len(reply.content)):  # a page that asks us to log in, say
            raise Refused(f"{file.display_name} did not arrive whole.", reply.status_code)
        return reply.content

    def upload(self, user: int, name: str, page: bytes) -> int:
        """Store a page, and return its number. No student sees it until a comment holds it."""
        about = {"name": name, "size": len(page), "content_type": "text/html"}
        path = f"{self._task}/submissions/{user}/comments/files"
        place = parse(self.request("POST", path, data=about), _Upload)
        form = {"data": place.upload_params, "files": {"file": (name, page, "text/html")}}
        reply = self.request("POST", place.upload_url, extensions={"upload": True}, **form)
        if "location" in reply.headers:  # 201, in place of a redirect
            reply = self.request("GET", reply.headers["location"])
        return parse(reply, CanvasFile).id

    def give(self, user: int, grade: str) -> None:
        form = {"submission[excuse]": "true"}
        if grade != "EX":
            form = {"submission[posted_grade]": grade, "prefer_points_over_scheme": "true"}
        self.request("PUT", f"{self._task}/submissions/{user}", data=form)

    def attach(self, there: CanvasSubmission, file: int) -> None:
        """Add a comment that holds a file, for this student alone.

        It must not go with a grade. Canvas would give it to the group's member with the lowest id.
        """
        form = {"comment[file_ids][]": str(file), "comment[group_comment]": "false"}
        form["comment[text_comment]"] = "Your feedback is attached. Open it in a browser."
        if there.attempt:
            form["comment[attempt]"] = str(there.attempt)
        self.request("PUT", f"{self._task}/submissions/{there.user_id}", data=form)

    def _is_home(self, url: httpx.URL) -> bool:
        return (url.scheme, url.netloc) == (self._http.base_url.scheme, self._http.base_url.netloc)

    def _sign(self, request: httpx.Request) -> None:
        """Give the token only to the course's Canvas. This runs again after each redirect."""
        request.headers.pop("Authorization", None)
        is_upload = request.method == "POST" and "upload" in request.extensions
        if self._is_home(request.url) and not is_upload:
            request.headers["Authorization"] = f"Bearer {self._token}"

    def _throttle(self, reply: httpx.Response, earlier: int) -> float | None:
        is_older_form = reply.status_code == 403 and "Rate Limit Exceeded" in reply.text
        return min(60, 2 << earlier) if reply.status_code == 429 or is_older_form else None

    def _refusal(self, request: str, reply: httpx.Response) -> InputError:
        status, advice = reply.status_code, reply.text.replace(self._token, "")[:200]
        if not self._is_home(reply.url):
            advice = f"That came from {reply.url.host}, which is not given the token."
        elif status == 401 and "www-authenticate" in reply.headers:  # otherwise, a lack of rights
            return BadToken("Canvas does not accept the token. Has it expired? See docs/lms.md.")
        elif status in (401, 403, 404):
            advice = "Check `canvas_url`, and that you may see and grade this."
        return Refused(f"Canvas refused {request}: {status}. {advice}", status)


def try_each(label: str, items: Collection[T], do: Callable[[T], None]) -> dict[T, str]:
    """Do something for each item, and return why any failed. Stop if Canvas seems to be down."""
    failed, faults = {}, 0
    for item in track(items, label):
        try:
            do(item)
            faults = 0
        except Refused as refusal:
            failed[item] = str(refusal)
        except GraderFault as fault:
            failed[item], faults = str(fault), faults + 1
            if faults == _FAULTS_IN_A_ROW:
                raise GraderFault(f"{fault}\nRun this again to finish.") from None
    return failed
