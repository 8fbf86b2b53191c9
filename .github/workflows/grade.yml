# In an instructor's private repository, grades the pull requests of the student repository.
# It skips until the variable STUDENT_REPOSITORY is set: see docs/github.md.
# The job that runs student code has no secret, and the jobs with the secret run no student code.
name: Grade pull requests

on:
  workflow_dispatch:
  schedule:
    - cron: "17 */3 * * *"

permissions: {}

# One run at a time, so that no pull request gets two comments. Requests that wait become one.
concurrency:
  group: grade

jobs:
  find:
    name: Find new work
    if: vars.STUDENT_REPOSITORY != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
    outputs:
      found: ${{ steps.find.outputs.found }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          python-version: "3.13"
          activate-environment: true
          enable-cache: false
      - name: Install
        run: uv pip install -c constraints.txt -e .
      - name: Find
        id: find
        run: autograder github find "$REPOSITORY" queue
        env:
          REPOSITORY: ${{ vars.STUDENT_REPOSITORY }}
          GH_TOKEN: ${{ secrets.STUDENT_REPOSITORY_TOKEN }}
          SHOW_MARKS: ${{ vars.SHOW_MARKS }}
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() && steps.find.outputs.found == 'true' }}
        with:
          name: queue
          path: queue
          overwrite: true
          retention-days: 1

  grade:
    name: Grade in the sandbox
    needs: find
    if: ${{ !cancelled() && needs.find.outputs.found == 'true' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    outputs:
      graded: ${{ steps.grade.outputs.graded }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          python-version: "3.13"
          activate-environment: true
          enable-cache: false
      - name: Install
        run: uv pip install -c constraints.txt -e .
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: queue
          path: queue
      - name: Grade
        id: grade
        run: autograder github grade queue reports
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() && steps.grade.outputs.graded == 'true' }}
        with:
          name: reports
          path: reports
          overwrite: true
          retention-days: 1

  comment:
    name: Comment
    needs: grade
    if: ${{ !cancelled() && needs.grade.outputs.graded == 'true' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          python-version: "3.13"
          activate-environment: true
          enable-cache: false
      - name: Install
        run: uv pip install -c constraints.txt -e .
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: reports
          path: reports
      - name: Comment
        run: autograder github comment "$REPOSITORY" reports
        env:
          REPOSITORY: ${{ vars.STUDENT_REPOSITORY }}
          GH_TOKEN: ${{ secrets.STUDENT_REPOSITORY_TOKEN }}
