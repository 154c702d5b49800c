# For a scheduled pipeline of this repository. Add the corpus's path to the `run`
# line to use more than the built-in one.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"

default:
  image: golang:1.26-bookworm

# Shards merge only if one build made them all.
build:
  stage: build
  script:
    - go build -o bin/shaderstat ./cmd/shaderstat
  artifacts:
    paths: [bin]

shard:
  stage: test
  parallel: 4
  retry: 2
  script:
    - bin/shaderstat run --name nightly --repeats 5 --shard $CI_NODE_INDEX/$CI_NODE_TOTAL
  artifacts:
    paths: [shard-*.db]

report:
  stage: deploy
  resource_group: shaderstat
  # A runner's cache may be dropped. Keep a history that matters on a volume.
  cache:
    key: shaderstat-history
    paths: [shaderstat.db, public]
    when: always
  script:
    - bin/shaderstat merge shard-*.db
    - bin/shaderstat prune --keep-days 365
    - bin/shaderstat nightly --stored --out public --fail-on 'Instrs>0.5%,lost'
  artifacts:
    paths: [public]
    when: always
