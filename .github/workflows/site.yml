# Publishes the practice site on GitHub Pages. It does nothing until the owner sets the Pages
# source to "GitHub Actions", and the repository's variable PUBLISH_SITE to true. See docs/site.md.
name: Site

on:
  push:
    branches: [main]
    paths-ignore: ["exercises/**", "notebooks/**"]
  workflow_dispatch:

permissions: {}

concurrency:
  group: site
  cancel-in-progress: false

jobs:
  build:
    name: Build the site
    if: vars.PUBLISH_SITE == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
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
        run: uv pip install -c constraints.txt -e . pip
      - name: Build
        env:
          # A public repository's solutions and hidden tests are public already, so it opts in.
          SOLUTIONS: ${{ github.event.repository.visibility == 'public' && 'yes' || '' }}
        run: autograder site dist/site ${SOLUTIONS:+--solutions}
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: dist/site

  publish:
    name: Publish the site
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      pages: write # to publish
      id-token: write # to prove to Pages which workflow is publishing
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
