{{/* Short enough to take "-notifications" within 63 characters. */}}
{{- define "playbus.name" -}}
{{- contains "playbus" .Release.Name | ternary .Release.Name (printf "%s-playbus" .Release.Name) | trunc 49 | trimSuffix "-" -}}
{{- end -}}

{{- define "playbus.selector" -}}
app.kubernetes.io/name: playbus
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "playbus.labels" -}}
{{ include "playbus.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}
