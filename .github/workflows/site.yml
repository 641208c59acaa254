# Publishes the course. First set the repository's Settings > Pages > Source to GitHub Actions.
name: Site

on: workflow_dispatch

permissions:
  contents: read
  pages: write
  id-token: write

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - run: python -m pip install .
      - run: pruning site -o course
      - uses: actions/upload-pages-artifact@v3
        with:
          path: course
      - id: deploy
        uses: actions/deploy-pages@v4
