image:
  # Required: the image that you built from deploy/Dockerfile.
  repository: ''
  # Defaults to the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required: a Secret whose keys are settings. It must hold PLAYBUS_DATABASE_URL, PLAYBUS_NATS_URL,
# PLAYBUS_SECRET_KEY and PLAYBUS_ADMIN_KEY. Every service also gets PLAYBUS_PREVIOUS_SECRET_KEY,
# PLAYBUS_METRICS_TOKEN and OTEL_EXPORTER_OTLP_HEADERS from it, and its own `secretKeys`.
existingSecret: ''

# A Secret of files, such as certificates, mounted at /etc/playbus/files for the URLs to name.
filesSecret: ''

# Settings that are no secret, for every service, such as PLAYBUS_PUBLIC_URL,
# PLAYBUS_TRUSTED_PROXIES, PLAYBUS_RETENTION_DAYS and OTEL_EXPORTER_OTLP_ENDPOINT.
settings: {}

# What each service has, unless its entry under `services` says otherwise.
defaults:
  # Without autoscaling.
  replicas: 2
  # A service's one thread cannot use more than a core, so there is no limit on the processor.
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 1Gi }
  autoscaling: { enabled: false, minReplicas: 2, maxReplicas: 6, cpuPercent: 200 }
  maxUnavailable: 1
  # Keys of `existingSecret` that it gets, if they are there, beside those that all get.
  secretKeys: []
  nodeSelector: {}
  tolerations: []
  podAnnotations: {}

services:
  gateway:
    autoscaling: { enabled: true }
    secretKeys: [PLAYBUS_MODEL_KEY, PLAYBUS_OIDC_CLIENT_SECRET]
  definitions: {}
  entities: {}
  triggering:
    autoscaling: { enabled: true }
  execution:
    autoscaling: { enabled: true }
    # It opens uploaded documents in a child process.
    resources:
      limits: { memory: 2Gi }
    secretKeys: [PLAYBUS_MODEL_KEY]
  governance:
    secretKeys: [PLAYBUS_ADMIN_KEY]
  notifications:
    secretKeys: [PLAYBUS_SMTP_URL, PLAYBUS_SLACK_TOKEN, PLAYBUS_TWILIO_AUTH_TOKEN]

ingress:
  enabled: false
  className: ''
  host: ''
  annotations: {}
  # A Secret with the host's certificate.
  tlsSecret: ''

# For the Prometheus Operator. It needs PLAYBUS_METRICS_TOKEN in `existingSecret`.
podMonitor:
  enabled: false
  labels: {}
