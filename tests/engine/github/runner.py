"""Runs a workflow file as GitHub would: its own `run` steps, with stand-ins for its actions."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.engine.github.hub import git
from tests.engine.warm import processes

# The environment before any test changed it, which installing packages needs.
OUTSIDE = dict(os.environ)
# This prefers the checkout's own engine, as an editable install would. Hundreds of comments a
# second apart would take too long; test_steps.py tests the pause.
STAND_IN = (
    "from autograder import cli, github; import autograder.github.api; "
    "github.api.SECONDS_BETWEEN_WRITES = 0; cli.main()"
)


@dataclass
class Job:
    result: str = "success"
    log: str = ""
    summary: str = ""
    outputs: dict = field(default_factory=dict)
    uses_secrets: bool = False

    @property
    def commands(self):
        """The workflow commands in the log that the runner would obey."""
        obeyed, paused = [], None
        for line in self.log.splitlines():
            found = re.match(r"\s*::([\w-]+)(?: .*?)?::(.*)", line)
            found = found or re.search(r"##\[([\w-]+).*?\](.*)", line)
            if not found:
                continue
            if paused:
                paused = None if found[1] == paused else paused
            elif found[1] == "stop-commands":
                paused = found[2]
            else:
                obeyed.append(found[0].strip())
        return obeyed


@dataclass
class Run:
    jobs: dict
    artifacts: Path

    @property
    def results(self):
        return {name: job.result for name, job in self.jobs.items()}

    @property
    def log(self):
        return "\n".join(job.log + job.summary for job in self.jobs.values())


def evaluate(expression, context):
    def look_up(found):
        if found[0].startswith("'"):
            return found[0]
        value = context
        for key in found[0].split("."):
            value = value.get(key, "") if isinstance(value, dict) else ""
        return repr(value)

    code = re.sub(r"'[^']*'|\w+(\.[\w-]+)+", look_up, expression.strip("${} "))
    code = code.replace("!cancelled()", "True").replace("&&", "and").replace("||", "or")
    return eval(code, {"__builtins__": {}})


def _expand(text, context):
    return re.sub(r"\$\{\{.*?\}\}", lambda found: str(evaluate(found[0], context)), str(text))


def _wanted(item, context, all_well):
    condition = item.get("if", "True")
    return (all_well or "cancelled()" in condition) and evaluate(condition, context)


class Runner:
    """With `install`, the Install step really installs; otherwise this Python stands in for it."""

    def __init__(self, hub, folder, install=False):
        self.hub, self.folder, self.install = hub, folder, install

    def run(self, repo, workflow, event, pull=None, payload=None, vars=None, secrets=None):
        sha = repo.branches[repo.default_branch]
        if pull:
            base = {"ref": repo.default_branch, "sha": pull.base_sha}
            payload = {"pull_request": {"base": base, "head": {"sha": pull.sha}}}
        text = git(repo.store, "show", f"{pull.sha if pull else sha}:.github/workflows/{workflow}")
        definition = yaml.safe_load(text)
        assert event in definition[True]  # YAML reads the key `on` as a boolean
        run = Run({}, Path(tempfile.mkdtemp(dir=self.folder)))
        for name, job in definition["jobs"].items():
            context = {
                "github": {"sha": sha, "event": payload or {}},
                "vars": vars or {},
                "secrets": {} if pull else secrets or {},
                "needs": {n: {"outputs": done.outputs} for n, done in run.jobs.items()},
                "steps": {},
            }
            all_well = "needs" not in job or run.jobs[job["needs"]].result == "success"
            wanted = _wanted(job, context, all_well)
            run.jobs[name] = self._job(repo, job, context, run) if wanted else Job("skipped")
        return run

    def _job(self, repo, definition, context, run):
        job = Job(uses_secrets="secrets." in str(definition))
        machine = Path(tempfile.mkdtemp(dir=self.folder))
        workspace = machine / "workspace"
        workspace.mkdir()
        for step in definition["steps"]:
            if not _wanted(step, context, job.result == "success"):
                continue
            given = {key: _expand(value, context) for key, value in step.get("with", {}).items()}
            place = workspace / given.get("path", "")
            match step.get("uses", "").partition("@")[0]:
                case "actions/checkout":
                    git(machine, "init", place)
                    ref = given.get("ref") or context["github"]["sha"]
                    git(place, "fetch", repo.store, repo.branches.get(ref, ref))
                    git(place, "checkout", "FETCH_HEAD")
                case "astral-sh/setup-uv":
                    self._set_up(workspace)
                case "actions/upload-artifact":
                    shutil.copytree(place, run.artifacts / given["name"])
                case "actions/download-artifact":
                    shutil.copytree(run.artifacts / given["name"], place)
                case _:
                    self._shell(step, context, job, workspace)
        job.outputs = {k: _expand(v, context) for k, v in definition.get("outputs", {}).items()}
        shutil.rmtree(machine)
        return job

    def _set_up(self, workspace):
        if self.install:
            command = ["uv", "venv", "-q", "--python", sys.executable, workspace / ".venv"]
            subprocess.run(command, check=True, env=OUTSIDE)
            return
        for name, command in {
            "uv": "true",
            "autograder": f"{sys.executable} -c '{STAND_IN}'",
        }.items():
            path = workspace / ".venv" / "bin" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            path.chmod(0o755)

    def _shell(self, step, context, job, workspace):
        output, summary = workspace.parent / "output", workspace.parent / "summary"
        output.write_text("")
        summary.write_text("")
        env = dict(OUTSIDE if step["run"].startswith("uv ") else os.environ)
        env = {key: value for key, value in env.items() if key not in ("GH_TOKEN", "GITHUB_TOKEN")}
        env |= {
            "PATH": f"{workspace}/.venv/bin:{env['PATH']}",
            "VIRTUAL_ENV": f"{workspace}/.venv",
            "GITHUB_ACTIONS": "true",
            "GITHUB_OUTPUT": str(output),
            "GITHUB_STEP_SUMMARY": str(summary),
            **{key: _expand(value, context) for key, value in step.get("env", {}).items()},
        }
        script = _expand(step["run"], context)
        if not self.install and re.fullmatch(r"autograder [^\n;&|<>]*", script):
            # The shell still splits and expands the line.
            words = _bash(f'printf "%s\\0" {script}', workspace, env).stdout.split("\0")[1:-1]
            command = [sys.executable, "-c", STAND_IN, *words]
            streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
            done = processes.run(command, cwd=workspace, env=env, timeout=900, **streams)
        else:
            done = _bash(script, workspace, env)
        job.log += done.stdout
        job.summary += summary.read_text(encoding="utf-8")
        job.result = "failure" if done.returncode else job.result
        outputs = dict(line.split("=", 1) for line in output.read_text().splitlines())
        context["steps"][step.get("id")] = {"outputs": outputs}


def _bash(script, workspace, env):
    return subprocess.run(
        ["bash", "-ec", script],
        cwd=workspace,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=900,
    )
