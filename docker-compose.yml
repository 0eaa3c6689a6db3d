# Run deploy/make-env first: nothing here has a default secret. See docs/deployment.md.
name: ticket-router

x-service: &service
  restart: unless-stopped
  logging: {driver: local}  # Rotates, which the default does not.

x-environment: &environment
  SECRET_KEY: ${SECRET_KEY:?run deploy/make-env}
  DATABASE_URL: postgresql://router:${POSTGRES_PASSWORD:?run deploy/make-env}@postgres:5432/router
  REDIS_URL: redis://:${REDIS_PASSWORD:?run deploy/make-env}@redis:6379/0
  ALLOWED_HOSTS: ${ROUTER_HOST:?run deploy/make-env},127.0.0.1

x-image: &image
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [{path: .env, required: false}]

x-metrics: &metrics
  PROMETHEUS_MULTIPROC_DIR: /metrics

x-router: &router
  <<: [*service, *image]
  environment:
    <<: [*environment, *metrics]
  volumes: [metrics:/metrics]
  stop_grace_period: 35s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

x-probe: &probe
  interval: 10s
  timeout: 5s
  start_period: 60s

x-slow-probe: &slow-probe  # Each starts Python.
  interval: 30s
  timeout: 20s
  start_period: 60s

x-worker: &worker
  <<: *router
  healthcheck:
    <<: *slow-probe
    test: CELERY_BROKER_URL=$$REDIS_URL celery inspect ping --timeout 5 --destination celery@$$HOSTNAME

services:
  postgres:
    <<: *service
    image: postgres:17
    # The keepalives free the locks of a client whose host has vanished.
    command: >-
      postgres -c max_connections=200 -c shared_buffers=512MB
      -c tcp_keepalives_idle=10 -c tcp_keepalives_interval=2 -c tcp_keepalives_count=5
    environment:
      POSTGRES_USER: router
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-env}
    volumes: [postgres:/var/lib/postgresql/data]
    shm_size: 256mb
    stop_grace_period: 60s
    healthcheck:
      <<: *probe
      # Over TCP, on which the server that sets up a new database does not listen.
      test: pg_isready --host 127.0.0.1 --username router

  redis:
    <<: *service
    image: redis:8
    # Nothing is saved: PostgreSQL holds all state.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?run deploy/make-env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run deploy/make-env}
    healthcheck:
      <<: *probe
      test: redis-cli -p $${REDIS_PORT:-6379} ping | grep -q PONG

  migrate:
    <<: *image
    command: ticket-router migrate --no-input
    environment: *environment
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *router  # It runs the image's own command.
    healthcheck:
      <<: *probe
      test: curl --fail --silent http://127.0.0.1:$$PORT/readyz

  stream:
    <<: *router
    # After a restart every agent connects at once, hence the backlog. An access log would hold the desk's passes.
    command: >-
      uvicorn config.asgi:application --workers 1 --backlog 8192 --lifespan on --ws none
      --timeout-graceful-shutdown 3 --no-access-log
    environment:
      <<: [*environment, *metrics]
      UVICORN_HOST: 0.0.0.0
      UVICORN_PORT: 8000
    ulimits: {nofile: 65536}
    healthcheck:
      <<: *probe
      test: curl --fail --silent http://127.0.0.1:$$UVICORN_PORT/healthz

  scheduler:
    <<: *router
    command: ticket-router scheduler
    healthcheck:
      <<: *slow-probe
      # Or each probe would leave metric files of its own.
      test: env -u PROMETHEUS_MULTIPROC_DIR ticket-router doctor --only scheduler

  worker-prioritize:
    <<: *worker
    command: celery --app config.celery worker --queues prioritize --concurrency 2 --without-gossip --without-mingle

  worker-fetch:
    <<: *worker
    command: celery --app config.celery worker --queues fetch --concurrency 2 --without-gossip --without-mingle

  worker-score:
    <<: *worker
    command: celery --app config.celery worker --queues score --concurrency 2 --without-gossip --without-mingle

  worker-assign:
    <<: *worker
    command: celery --app config.celery worker --queues assign --concurrency 2 --without-gossip --without-mingle

  worker-simulation:
    <<: *worker
    command: celery --app config.celery worker --queues simulation --concurrency 1 --without-gossip --without-mingle

  proxy:
    <<: *service
    image: caddy:2.11  # The first whose image has curl.
    command: caddy run --config /etc/caddy/Caddyfile
    environment:
      ROUTER_HOST: ${ROUTER_HOST:?run deploy/make-env}
    ports: ["80:80", "443:443"]
    volumes: [./deploy/Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    ulimits: {nofile: 65536}
    depends_on: [web, stream]
    healthcheck:
      <<: *probe
      test: curl --silent http://127.0.0.1:$${HTTP_PORT:-80}

volumes:
  postgres:
  certificates:
  metrics:  # In memory, so the files of past processes go when the stack stops.
    driver_opts: {type: tmpfs, device: tmpfs, o: "uid=10001,gid=10001,mode=0700"}
