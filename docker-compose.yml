# Steward's control plane. Fill in .env from .env.example, then: docker compose up --build --detach --wait
name: steward

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-steward: &steward
  <<: *service
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 30s
  volumes: ["steward:/data"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  environment:
    DATABASE_URL: postgresql://steward:${POSTGRES_PASSWORD:?Set it in .env}@postgres:5432/steward
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379
    STEWARD_SECRET: ${STEWARD_SECRET:?Set it in .env}
    STEWARD_PUBLIC_URL: ${STEWARD_PUBLIC_URL:?Set it in .env}
    STEWARD_TRUSTED_PROXIES: ${STEWARD_TRUSTED_PROXIES-private}
    STEWARD_ALLOWED_HOSTS: ${STEWARD_ALLOWED_HOSTS:-}
    STEWARD_METRICS_TOKEN: ${STEWARD_METRICS_TOKEN:-}
    STEWARD_LOG_LEVEL: ${STEWARD_LOG_LEVEL:-}
    STEWARD_RETENTION: ${STEWARD_RETENTION:-}
    STEWARD_KEEP_BACKUPS: ${STEWARD_KEEP_BACKUPS:-}
    TZ: ${TZ:-UTC}

x-checks: &checks
  interval: 10s
  timeout: 5s
  retries: 5

services:
  server:
    <<: *steward
    command: [server, --host, 0.0.0.0, --port, "7839"]
    ports: ["${STEWARD_LISTEN:-127.0.0.1:7839}:7839"]
    healthcheck:
      <<: *checks
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7839/livez').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      # An upgrade backs up and migrates before it listens.
      start_period: 10m

  worker:
    <<: *steward
    command: [worker, --port, "7838"]
    healthcheck:
      <<: *checks
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7838/livez').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      start_period: 10m

  postgres:
    <<: *service
    image: postgres:17-bookworm
    shm_size: 256mb
    environment:
      POSTGRES_USER: steward
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checks
      # Over TCP, since the server that makes a new database answers on the socket too.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, steward]
      start_period: 1m

  redis:
    <<: *service
    image: redis:7-bookworm
    user: redis
    # BullMQ breaks when a key is evicted.
    command:
      [
        redis-server,
        --appendonly,
        "yes",
        --maxmemory-policy,
        noeviction,
        --requirepass,
        "${REDIS_PASSWORD:?Set it in .env}",
      ]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it in .env}
    volumes: ["redis:/data"]
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]

volumes:
  steward:
  postgres:
  redis:
