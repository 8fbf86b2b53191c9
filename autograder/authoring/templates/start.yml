# Optional: asks the instructor's repository to grade now, rather than on its schedule.
name: Start grading

# This trigger runs the default branch's copy of this file. Nothing of the pull request is checked
# out, downloaded or read here, so its author cannot reach the secret.
on: # zizmor: ignore[dangerous-triggers]
  workflow_run:
    workflows: [Exercises]
    types: [requested]

permissions: {}

concurrency:
  group: start-${{ github.event.workflow_run.event }}

jobs:
  start:
    name: Start grading
    if: vars.GRADING_REPOSITORY != '' && github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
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
        run: uv pip install -c constraints.txt -e . httpx
      - name: Ask for grading
        run: autograder github start "$REPOSITORY"
        env:
          REPOSITORY: ${{ vars.GRADING_REPOSITORY }}
          GH_TOKEN: ${{ secrets.GRADING_TOKEN }}
