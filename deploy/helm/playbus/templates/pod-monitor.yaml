{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "playbus.name" . }}
  labels: {{- include "playbus.labels" . | nindent 4 }}
    {{- with .Values.podMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "playbus.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      authorization:
        credentials: { name: {{ .Values.existingSecret | quote }}, key: PLAYBUS_METRICS_TOKEN }
{{- end }}
