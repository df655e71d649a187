# One machine with HTTPS. See docs/deploying.md.
name: holdout

x-guarded: &guarded
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    # A failed statement's details can quote gold labels. Compiling a board's query takes longer than running it.
    command: [postgres, -c, log_error_verbosity=terse, -c, jit=off]
    shm_size: 256mb
    environment:
      POSTGRES_USER: holdout
      POSTGRES_PASSWORD: ${HOLDOUT_DB_PASSWORD:?Set it in .env}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=holdout]
      interval: 5s
    networks: [database]
    volumes: [postgres:/var/lib/postgresql]

  web:
    <<: *guarded
    build: {context: .., dockerfile: docker/Dockerfile, target: web}
    env_file: .env
    environment:
      HOLDOUT_DB_URL: jdbc:postgresql://postgres/holdout
      HOLDOUT_PROXIES: 1
    depends_on:
      postgres: {condition: service_healthy}
    mem_limit: 3g
    stop_grace_period: 30s
    networks: [database, front, workers]
    volumes: [data:/data]

  # It gets no other secret, and no way to the database or the internet.
  worker:
    <<: *guarded
    build: {context: .., dockerfile: docker/Dockerfile, target: web}
    command: [worker]
    environment:
      HOLDOUT_SERVER: http://web:8080
      HOLDOUT_TOKEN: ${HOLDOUT_WORKER_TOKEN:?Set it in .env}
    healthcheck: {disable: true}
    networks: [workers]

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      HOLDOUT_PUBLIC_ADDRESS: ${HOLDOUT_PUBLIC_ADDRESS:?Set it in .env}
    ports: ["80:80", "443:443"]
    networks: [front]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]

networks:
  front:
  database: {internal: true}
  workers: {internal: true}

volumes:
  postgres:
  data:
  certificates:
