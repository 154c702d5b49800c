version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - nolintlint
    - unconvert
    - unparam
  exclusions:
    generated: strict
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
