# kpa on PostgreSQL and Redis. docs/deploying.md says what to put in .env.
name: kpa

x-kpa: &kpa
  build: .
  init: true
  restart: unless-stopped
  # A running job takes up to 20 seconds to put itself back in the queue.
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://kpa:${POSTGRES_PASSWORD:?set it in .env, from openssl rand -hex 24}@postgres/kpa
    CELERY_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env, from openssl rand -hex 24}@redis/0
    # The web server's port is published on the host's loopback alone, where the TLS proxy is.
    KPA_PROXY: "*"
    # Each of these is passed on only if it is set.
    KPA_URL:
    KPA_SECRET_KEY:
    KPA_TIME_ZONE:
    KPA_LOG_LEVEL:
    KPA_STORAGE_URL:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_DEFAULT_REGION:
    AWS_ENDPOINT_URL:
  volumes:
    - data:/data
    - models:/models
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *kpa
    command: [serve, --no-workers, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 15s
      timeout: 10s
      start_period: 60s

  workers:
    <<: *kpa
    command: [worker, default, interactive]

  cpu-worker:
    <<: *kpa
    command: [worker, gpu]
    deploy:
      replicas: ${KPA_CPU_WORKERS:-1}

  gpu-worker:
    <<: *kpa
    profiles: [gpu]
    build:
      context: .
      args: {TORCH_INDEX: "https://pypi.org/simple"}
    command: [worker, gpu]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: kpa
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the first start's temporary server does not answer.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kpa]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in it needs to outlive a restart, and previews quote reviews.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

volumes:
  data:
  models:
  postgres:
