# Holds a merge request's shaders against a committed baseline.
shaderstat:
  image: $SHADERSTAT_IMAGE # yours, with shaderstat and any shader compiler that it needs
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - shaderstat run --name proposed shaders
    - shaderstat report baseline.csv proposed --format html > shaderstat.html
    - shaderstat report baseline.csv proposed --format markdown --fail-on @gate.txt > shaderstat.md
  artifacts:
    when: always
    expose_as: Shader statistics
    paths: [shaderstat.html, shaderstat.md]
