# Each service in a container of its own. docs/deploying.md says how to make the .env file.
name: playbus

x-service: &service
  build: { context: ., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  init: true
  read_only: true
  cap_drop: [ALL]
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_healthy }
  environment: &settings
    PLAYBUS_DATABASE_URL: postgres://playbus:${POSTGRES_PASSWORD:?see docs/deploying.md}@postgres/playbus
    PLAYBUS_NATS_URL: nats://playbus:${NATS_PASSWORD:?see docs/deploying.md}@nats:4222
    PLAYBUS_SECRET_KEY: ${PLAYBUS_SECRET_KEY:?see docs/deploying.md}
    PLAYBUS_PREVIOUS_SECRET_KEY: ${PLAYBUS_PREVIOUS_SECRET_KEY:-}
    PLAYBUS_ALLOW_HOSTS: ${PLAYBUS_ALLOW_HOSTS:-}
    PLAYBUS_LOG_LEVEL: ${PLAYBUS_LOG_LEVEL:-info}
    PLAYBUS_PUBLIC_URL: ${PLAYBUS_PUBLIC_URL:-}
    PLAYBUS_METRICS_TOKEN: ${PLAYBUS_METRICS_TOKEN:-}
    PLAYBUS_RETENTION_DAYS: ${PLAYBUS_RETENTION_DAYS:-}
    OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}
    OTEL_EXPORTER_OTLP_HEADERS: ${OTEL_EXPORTER_OTLP_HEADERS:-}
    OTEL_TRACES_SAMPLER: ${OTEL_TRACES_SAMPLER:-}
    OTEL_TRACES_SAMPLER_ARG: ${OTEL_TRACES_SAMPLER_ARG:-}
    OTEL_SERVICE_NAME: ${OTEL_SERVICE_NAME:-}
    OTEL_RESOURCE_ATTRIBUTES: ${OTEL_RESOURCE_ATTRIBUTES:-}
  healthcheck:
    test:
      - CMD
      - node
      - --eval
      - "fetch('http://127.0.0.1:4780/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"
    interval: 10s
    timeout: 5s
    start_period: 60s

x-model: &model
  PLAYBUS_MODEL: ${PLAYBUS_MODEL:-}
  PLAYBUS_MODEL_URL: ${PLAYBUS_MODEL_URL:-}
  PLAYBUS_MODEL_KEY: ${PLAYBUS_MODEL_KEY:-}

services:
  gateway:
    <<: *service
    command: serve gateway --port 4780
    ports: ['127.0.0.1:4780:4780']
    environment:
      <<: [*settings, *model]
      PLAYBUS_TRUSTED_PROXIES: ${PLAYBUS_TRUSTED_PROXIES:-}
      PLAYBUS_OIDC_ISSUER: ${PLAYBUS_OIDC_ISSUER:-}
      PLAYBUS_OIDC_CLIENT_ID: ${PLAYBUS_OIDC_CLIENT_ID:-}
      PLAYBUS_OIDC_CLIENT_SECRET: ${PLAYBUS_OIDC_CLIENT_SECRET:-}

  definitions:
    <<: *service
    command: serve definitions --port 4780

  entities:
    <<: *service
    command: serve entities --port 4780

  triggering:
    <<: *service
    command: serve triggering --port 4780

  execution:
    <<: *service
    command: serve execution --port 4780
    environment:
      <<: [*settings, *model]

  notifications:
    <<: *service
    command: serve notifications --port 4780
    environment:
      <<: *settings
      PLAYBUS_SMTP_URL: ${PLAYBUS_SMTP_URL:-}
      PLAYBUS_MAIL_FROM: ${PLAYBUS_MAIL_FROM:-}
      PLAYBUS_SLACK_TOKEN: ${PLAYBUS_SLACK_TOKEN:-}
      PLAYBUS_SLACK_URL: ${PLAYBUS_SLACK_URL:-}
      PLAYBUS_TWILIO_ACCOUNT_SID: ${PLAYBUS_TWILIO_ACCOUNT_SID:-}
      PLAYBUS_TWILIO_AUTH_TOKEN: ${PLAYBUS_TWILIO_AUTH_TOKEN:-}
      PLAYBUS_TWILIO_URL: ${PLAYBUS_TWILIO_URL:-}
      PLAYBUS_SMS_FROM: ${PLAYBUS_SMS_FROM:-}
      PLAYBUS_NOTICE_CHANNELS: ${PLAYBUS_NOTICE_CHANNELS:-}

  governance:
    <<: *service
    command: serve governance --port 4780
    environment:
      <<: *settings
      PLAYBUS_ADMIN_KEY: ${PLAYBUS_ADMIN_KEY:?see docs/deploying.md}

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: postgres -c max_connections=150 -c max_wal_size=2GB -c checkpoint_timeout=15min -c jit=off
    environment:
      POSTGRES_USER: playbus
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/deploying.md}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=playbus]
      interval: 5s
      start_period: 60s

  nats:
    image: nats:2.11-alpine
    restart: unless-stopped
    command: --config /etc/nats/playbus.conf
    configs: [{ source: nats, target: /etc/nats/playbus.conf }]
    volumes: ['nats:/data']
    healthcheck:
      test: [CMD, wget, -q, --spider, 'http://127.0.0.1:8222/healthz']
      interval: 5s
      start_period: 30s

configs:
  nats:
    content: |
      http: "127.0.0.1:8222"
      jetstream { store_dir: "/data" }
      accounts {
        PLAYBUS: {
          jetstream: enabled
          users: [{ user: "playbus", password: "${NATS_PASSWORD:?see docs/deploying.md}" }]
          exports: [{ service: "playbus.in.>" }]
        }
        # Publishers' accounts go here, with each dollar sign doubled: see docs/publishing.md.
      }

volumes:
  postgres:
  nats:
