"""`github start`: the student repository asks the instructor's to grade now."""

import click

from autograder.github.api import GitHub, Repository


def start(github: GitHub, repository: str) -> None:
    path = f"/repos/{repository}"
    branch = github.get(path, Repository).default_branch
    github.request("POST", f"{path}/actions/workflows/grade.yml/dispatches", json={"ref": branch})
    click.echo("Grading was asked for.")
