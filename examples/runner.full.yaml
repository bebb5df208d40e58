# Each part of standing work. docs/standing.md names its page, which has every field.
version: 1
roundsAtOnce: 4 # cards, procedures and repairs share these places; conversations take none

# Agents, gates and probes run as this user. Targets and repairs need it, or `execution: same-user`.
execution:
  user: steward-agent
  env: [HTTPS_PROXY] # besides PATH, LANG, LC_* and TZ

providers:
  fallback: true
  order:
    - agent: claude
      home: /home/steward-agent/claude
      profiles:
        deep: { model: opus, effort: max }
    - agent: codex

procedures:
  - { name: reflect, file: /etc/steward/reflect.md, provider: codex, profile: deep }
  - name: security
    instructions: Look for injection, leaked secrets and missing authorisation in what is new. Fail it only for a real hole.
  - name: merge-notes
    access: write
    instructions: Merge the edits into the notes, keeping every fact from both sides.
  - name: tidy-notes
    access: write
    instructions: Merge notes that say the same thing, and keep README.md a true index of them.

# In Telegram, as /uptime.
commands:
  - { name: uptime, argv: [uptime], description: How long this host has been up }

checkouts:
  - project: k3v9x2mq # keep the id and the path that `steward project add` wrote
    path: /srv/code/shop
    baseBranch: main
    allowDirect: true # with `publish=direct`, proven work lands by itself
    setup:
      - { argv: [npm, ci] }
    rhythms:
      - { name: nightly, procedure: reflect, every: 1d, offset: 3h, paths: [src/**] }
    probes:
      - { name: site, argv: [curl, -fsS, "http://127.0.0.1:8080/"] }
      - { name: backup, file: /var/backups/shop.dump, maxAge: 26h, monitorOnly: true }
    targets:
      - name: staging
        driver: [/etc/steward/deploy-staging]
      - name: production
        ref: release
        review: [security]
        driver:
          - steward
          - driver
          - systemd
          - --unit=shop
          - --root=/srv/shop
          - --health=http://127.0.0.1:8080/healthz
          - --build=npm ci && npm run build
          - --build-user=steward-agent

  - project: p7d4n8wt
    path: /srv/code/notes
    baseBranch: main
    world: { reconcile: merge-notes, desk: /srv/desk }
    rhythms:
      - { name: tidy, procedure: tidy-notes, quiet: 2h }
      - { name: review, procedure: reflect, after: tidy }
