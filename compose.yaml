# Two workers on PostgreSQL and Redis. Untested: see docs/postgresql.md.
x-worker: &worker
  build: .
  restart: unless-stopped
  volumes: ["models:/cache"]
  environment:
    DATABASE_URL: &database postgresql://heartline:${POSTGRES_PASSWORD:?}@postgres/heartline
    HEARTLINE_DATABASE_URL: *database
    HEARTLINE_AUTH_SECRET: ${HEARTLINE_AUTH_SECRET:?}
    HEARTLINE_BASE_URL: ${HEARTLINE_BASE_URL:?}
    HEARTLINE_MODEL: ${HEARTLINE_MODEL:?}
    HEARTLINE_API_KEY: ${HEARTLINE_API_KEY:-}
    HEARTLINE_TIMEZONE: ${HEARTLINE_TIMEZONE:-UTC}
    REDIS_BROKER_ENABLED: "true"
    REDIS_URL: redis://redis:6379/0
    AEGRA_CHECKPOINT_DURABILITY: exit
    N_JOBS_PER_WORKER: "20"

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    command: ["postgres", "-c", "max_connections=300"]
    environment:
      POSTGRES_USER: heartline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "heartline"]
      interval: 2s
      retries: 30

  redis:
    image: redis:7.0
    restart: unless-stopped

  first:
    <<: *worker
    ports: ["127.0.0.1:2026:2026"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}

  # It waits, because two workers that start on an empty database race to set it up.
  second:
    <<: *worker
    ports: ["127.0.0.1:2027:2026"]
    depends_on:
      first: {condition: service_healthy}

volumes:
  models:
  postgres:
