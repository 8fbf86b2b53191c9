# Tests the work in exercises/ and notebooks/, with no secrets. It runs the visible suites, and the
# hidden ones too in a repository that has them. Its verdict is advice: a pull request can edit
# this file, so marks never come from here.
name: Exercises

on:
  push:
  pull_request:

permissions: {}

concurrency:
  group: exercises-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: Check the exercises
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - name: Take the tests and the engine from the base branch
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          # By name, since the event's base.sha may be an old commit, with old tests.
          ref: ${{ github.event.pull_request.base.ref || github.sha }}
          persist-credentials: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          python-version: "3.13"
          activate-environment: true
          enable-cache: false
      - name: Install
        run: uv pip install -c constraints.txt -e .
      - name: Take the work
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          path: .autograder/work
          persist-credentials: false
      - name: Check
        run: autograder github check .autograder/work
