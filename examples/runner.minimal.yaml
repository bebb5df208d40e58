# The least that runner.yaml holds. `steward project add` writes this much by itself.
version: 1
checkouts:
  - project: k3v9x2mq # the project's id, from `steward project list --json`
    path: /srv/code/shop
    baseBranch: main
