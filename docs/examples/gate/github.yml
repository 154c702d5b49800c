# Holds a pull request's shaders against a committed baseline.
name: shaderstat
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    container: ${{ vars.SHADERSTAT_IMAGE }} # yours, with shaderstat and any shader compiler that it needs
    steps:
      - uses: actions/checkout@v4
      - run: shaderstat run --name proposed shaders
      - run: shaderstat report baseline.csv proposed --format html > shaderstat.html
      - run: shaderstat report baseline.csv proposed --format markdown --fail-on @gate.txt >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shaderstat
          path: shaderstat.html
