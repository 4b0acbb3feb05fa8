{{- $secret := required "Set existingSecret: see docs/deploying.md." .Values.existingSecret }}
{{- $repository := required "Set image.repository: see docs/deploying.md." .Values.image.repository }}
{{- $needed := list "PLAYBUS_DATABASE_URL" "PLAYBUS_NATS_URL" "PLAYBUS_SECRET_KEY" }}
{{- $shared := concat $needed (list "PLAYBUS_PREVIOUS_SECRET_KEY" "PLAYBUS_METRICS_TOKEN" "OTEL_EXPORTER_OTLP_HEADERS") }}
{{- range $name, $own := .Values.services }}
{{- $service := mergeOverwrite (deepCopy $.Values.defaults) $own }}
{{- $fullName := printf "%s-%s" (include "playbus.name" $) $name }}
{{- $component := printf "app.kubernetes.io/component: %s" $name }}
{{- $selector := printf "%s\n%s" (include "playbus.selector" $) $component }}
{{- $labels := printf "%s\n%s" (include "playbus.labels" $) $component }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $fullName }}
  labels: {{- $labels | nindent 4 }}
spec:
  {{- if not $service.autoscaling.enabled }}
  replicas: {{ $service.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      annotations: {{- toYaml $service.podAnnotations | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would add variables whose names begin with PLAYBUS_.
      enableServiceLinks: false
      imagePullSecrets: {{- toYaml $.Values.image.pullSecrets | nindent 8 }}
      nodeSelector: {{- toYaml $service.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml $service.tolerations | nindent 8 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $selector | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $name }}
          image: {{ printf "%s:%v" $repository ($.Values.image.tag | default $.Chart.AppVersion) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [serve, {{ $name }}, --port, '4780']
          ports:
            - { name: http, containerPort: 4780 }
          env:
            {{- range $setting, $value := $.Values.settings }}
            {{- /* YAML's numbers arrive as floats, which would print a million as 1e+06. */}}
            - { name: {{ $setting }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }} }
            {{- end }}
            {{- range concat $shared $service.secretKeys }}
            {{- if hasKey $.Values.settings . }}
            {{- fail (printf "%s may hold a credential. Put it in existingSecret, not in settings." .) }}
            {{- end }}
            - name: {{ . }}
              valueFrom:
                secretKeyRef:
                  name: {{ $secret | quote }}
                  key: {{ . }}
                  optional: {{ not (has . (append $needed "PLAYBUS_ADMIN_KEY")) }}
            {{- end }}
          # A service listens only once its migrations are done, which may take minutes.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: '/readyz?alone', port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          {{- if eq $name "gateway" }}
          # Requests still arrive until every proxy has learnt that the pod is ending.
          lifecycle:
            preStop:
              exec: { command: [sleep, '5'] }
          {{- end }}
          resources: {{- toYaml $service.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          {{- if $.Values.filesSecret }}
          volumeMounts:
            - { name: files, mountPath: /etc/playbus/files, readOnly: true }
      volumes:
        - name: files
          secret: { secretName: {{ $.Values.filesSecret | quote }}, defaultMode: 288 }
          {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $fullName }}
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: {{ $service.maxUnavailable }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
{{- if $service.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ $fullName }}
  labels: {{- $labels | nindent 4 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $fullName }} }
  minReplicas: {{ $service.autoscaling.minReplicas }}
  maxReplicas: {{ $service.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $service.autoscaling.cpuPercent }} }
{{- end }}
{{- end }}
