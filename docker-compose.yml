# Needs a file .env beside it, with POSTGRES_PASSWORD and any settings. See docs/deployment.md.

x-organizer: &organizer
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    ORGANIZER_DATA_DIR: /data
    DATABASE_URL: postgres://organizer@postgres:5432/organizer
    # Apart from the address, so that any character may be in it.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in a file named .env, as docs/deployment.md shows}
    REDIS_URL: redis://redis:6379/0
  volumes: ["data:/data"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  # Time for a worker to finish its running tasks. Killing it sooner loses nothing.
  stop_grace_period: 30s
  healthcheck:
    test: ["CMD-SHELL", "find alive -mmin -1 | grep -q ."]
    interval: 15s
    start_period: 2m

services:
  web:
    <<: *organizer
    command: ["event-organizer", "serve", "--no-worker", "--host", "0.0.0.0", "--port", "8000"]
    ports: ["${ORGANIZER_LISTEN:-127.0.0.1:8000}:8000"]
    healthcheck:
      test: ["CMD", "python", "-c", "from urllib.request import *; build_opener(ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 2m

  beat:
    <<: *organizer
    command: ["event-organizer", "beat", "--alive-file", "alive"]

  # More of these: docker compose up -d --scale fetch=4
  fetch:
    <<: *organizer
    command: ["event-organizer", "worker", "fetch", "--alive-file", "alive"]

  clustering:
    <<: *organizer
    command: ["event-organizer", "worker", "clustering", "--alive-file", "alive"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    # A busy fetch worker holds up to 41 connections.
    command: ["postgres", "-c", "max_connections=400", "-c", "shared_buffers=512MB"]
    shm_size: 256mb
    environment:
      POSTGRES_USER: organizer
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in a file named .env, as docs/deployment.md shows}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which is closed while a new database is being set up.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "organizer"]
      interval: 5s
      start_period: 1m

  # It carries only tasks that are safe to lose, so it saves nothing to disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--save", "", "--maxmemory", "128mb", "--maxmemory-policy", "allkeys-lru"]
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s

volumes:
  data:
  postgres:
