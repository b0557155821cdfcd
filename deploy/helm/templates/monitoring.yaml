{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "holdshort.metadata" (list . "" .Values.serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: holdshort
      app.kubernetes.io/instance: {{ quote .Release.Name }}
      app.kubernetes.io/component: control
  endpoints:
    - port: control
      path: /metrics
      scheme: {{ .Values.control.tlsSecretName | empty | ternary "http" "https" }}
      interval: {{ quote .Values.serviceMonitor.interval }}
      {{- with .Values.serviceMonitor.tlsConfig }}
      tlsConfig:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
{{- /* The Prometheus Operator names a job after its Service. */}}
{{- $release := printf `job="%s-control",namespace="%s"` (include "holdshort.name" .) .Release.Namespace }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "holdshort.metadata" (list . "" .Values.prometheusRule.labels) | nindent 2 }}
spec:
  {{- .Files.Get "monitoring/alerts.yaml" | replace `job=~".*holdshort.*"` $release | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "holdshort.metadata" (list . "-dashboard" .Values.dashboard.labels) | nindent 2 }}
data:
  holdshort.json: {{ .Files.Get "monitoring/dashboard.json" | quote }}
{{- end }}
