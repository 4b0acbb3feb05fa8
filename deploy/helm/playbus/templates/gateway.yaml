{{- $name := printf "%s-gateway" (include "playbus.name" .) }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "playbus.labels" . | nindent 4 }}
spec:
  selector: {{- include "playbus.selector" . | nindent 4 }}
    app.kubernetes.io/component: gateway
  ports:
    - { name: http, port: 4780, targetPort: http }
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $host := required "Set ingress.host." .host | quote }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  labels: {{- include "playbus.labels" $ | nindent 4 }}
  annotations: {{- toYaml .annotations | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .tlsSecret }}
  tls:
    - { hosts: [{{ $host }}], secretName: {{ quote . }} }
  {{- end }}
  rules:
    - host: {{ $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ $name }}, port: { name: http } }
{{- end }}
{{- end }}
