version: "2"

run:
  tests: true

linters:
  default: standard
  disable:
    - govet # .ci/run calls go vet itself
  enable:
    - errorlint
    - gocritic
    - misspell # with no locale, British and American spellings both pass
    - revive
    - unconvert
    - unparam

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
