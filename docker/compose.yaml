# docs/operations.md says how to use this file. The image has not been built by its developers.
name: pathways

x-pathways: &pathways
  image: pathways
  pull_policy: never  # `web` builds it.
  stop_grace_period: 30s  # Workers hand their jobs back first.
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [{path: pathways.env, required: false}]
  environment:
    PATHWAYS_URL: ${PATHWAYS_URL:?Set it to the https address that people will use}
    DATABASE_URL: postgresql://pathways:${POSTGRES_PASSWORD:?Set it to a long random word}@postgres/pathways
    PATHWAYS_BROKER_URL: redis://redis:6379/0
  volumes: ["home:/var/lib/pathways", "models:/var/cache/pathways"]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    # Every live worker and scheduler touches this file after telling the database.
    test: [CMD-SHELL, 'test -n "$$(find /var/lib/pathways/alive -name "$$(hostname):*" -mmin -1)"']
    interval: 30s
    start_period: 2m

services:
  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    ports: ["443:443"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro", "./tls:/etc/nginx/tls:ro"]
    depends_on:
      web: {condition: service_healthy, restart: true}
    healthcheck:
      test: [CMD, wget, -q, --spider, --no-check-certificate, "https://127.0.0.1/healthz"]

  web:
    <<: *pathways
    build: &build {context: .., dockerfile: docker/Dockerfile}
    command: [serve, --only, web, --host, 0.0.0.0, --port, "8000"]
    deploy: {replicas: 2}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 2m

  scheduler: {<<: *pathways, command: [serve, --only, scheduler]}
  screening: {<<: *pathways, command: [serve, --only, screening], cpu_shares: 512}
  default: {<<: *pathways, command: [serve, --only, default], cpu_shares: 256}
  models: {<<: *pathways, command: [serve, --only, models], cpu_shares: 64}
  llm: {<<: *pathways, command: [serve, --only, llm], cpu_shares: 64}
  training: {<<: *pathways, command: [serve, --only, training], cpu_shares: 32}

  # In place of `training`: docker compose --profile gpu up -d --scale training=0
  training-gpu:
    <<: *pathways
    profiles: [gpu]
    image: pathways-gpu
    build:
      <<: *build
      args: {TORCH_BACKEND: cu132}
    command: [serve, --only, training]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    shm_size: 1gb
    # The last two keep a failed statement, and with it a post, out of the log.
    command: >-
      postgres -c shared_buffers=1GB -c work_mem=32MB -c max_connections=200 -c random_page_cost=1.1
      -c jit=off -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: pathways
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, pathways]
      interval: 5s

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # It carries only the ids of jobs, and the scheduler resends what it loses.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  home:
  models:
  postgres:
