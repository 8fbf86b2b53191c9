# The maintainers' checks. A change to a student's own files alone does not start them.
name: CI

on:
  push:
    branches: [main]
    paths-ignore: ["exercises/**", "notebooks/**"]
  pull_request:
    paths-ignore: ["exercises/**", "notebooks/**"]

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    name: Tests, lint and types
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Run every check
        run: .ci/run
