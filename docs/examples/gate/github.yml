# Holds a pull request's shaders against a committed baseline, and comments on it.
name: shaderstat
on: pull_request
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: shaderstat-${{ github.event.pull_request.number }}
  cancel-in-progress: true
jobs:
  gate:
    runs-on: ubuntu-latest
    container: ${{ vars.SHADERSTAT_IMAGE }} # yours, with shaderstat, curl, jq and any shader compiler that it needs
    steps:
      - uses: actions/checkout@v4
      - run: shaderstat run --name proposed shaders
      - run: shaderstat report baseline.csv proposed --format html > shaderstat.html
      - run: shaderstat report baseline.csv proposed --format markdown --fail-on @gate.txt > shaderstat.md
      - run: cat shaderstat.md >> "$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        id: page
        if: ${{ !cancelled() }}
        with:
          name: shaderstat
          path: shaderstat.html
      - run: sh comment.sh github shaderstat.md "$PAGE_URL"
        # A fork's token cannot write. Its report is in the job's summary.
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          SHADERSTAT_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
          PAGE_URL: ${{ steps.page.outputs.artifact-url }}
