# Holds a merge request's shaders against a committed baseline, and comments on it.
# SHADERSTAT_TOKEN is a masked variable: a project access token with the scope `api`.
shaderstat:
  image: $SHADERSTAT_IMAGE # yours, with shaderstat, curl, jq and any shader compiler that it needs
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - shaderstat run --name proposed shaders
    - shaderstat report baseline.csv proposed --format html > shaderstat.html
    - shaderstat report baseline.csv proposed --format markdown --fail-on @gate.txt > shaderstat.md
  after_script: # even if the gate failed
    - sh comment.sh gitlab shaderstat.md "$CI_JOB_URL/artifacts/file/shaderstat.html"
  artifacts:
    when: always
    expose_as: Shader statistics
    paths: [shaderstat.html, shaderstat.md]
