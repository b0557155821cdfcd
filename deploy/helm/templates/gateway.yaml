{{- $isShared := not (empty .Values.database.secretName) }}
{{- if and (gt (int .Values.replicas) 1) (not $isShared) }}
{{- fail "more than one replica needs PostgreSQL, or each would miss the others' denies; set database.secretName" }}
{{- end }}
{{- $scheme := .Values.control.tlsSecretName | empty | ternary "HTTP" "HTTPS" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "holdshort.metadata" (list . "" dict) | nindent 2 }}
spec:
  replicas: {{ .Values.restore | ternary 0 (int .Values.replicas) }}
  {{- if $isShared }}
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  {{- else }}
  # Only one process can have the state folder.
  strategy: { type: Recreate }
  {{- end }}
  selector:
    matchLabels:
      {{- include "holdshort.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "holdshort.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "holdshort.pod" . | nindent 6 }}
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds 20 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "holdshort.selector" . | nindent 14 }}
      containers:
        - {{ include "holdshort.container" . | indent 10 | trim }}
          args: {{ prepend .Values.extraArgs "serve" | toJson }}
          ports:
            - { name: proxy, containerPort: 7400 }
            - { name: control, containerPort: 7401 }
          startupProbe:
            httpGet: { path: /healthz, port: control, scheme: {{ $scheme }} }
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /readyz, port: control, scheme: {{ $scheme }} }
            periodSeconds: 5
            timeoutSeconds: 5
          # This is not /readyz, because a restart fixes neither a full disk nor the database.
          livenessProbe:
            httpGet: { path: /healthz, port: control, scheme: {{ $scheme }} }
            periodSeconds: 10
            timeoutSeconds: 5
          {{- if $isShared }}
          # The Services get time to send new connections to the other replicas.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          {{- end }}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "holdshort.metadata" (list . "" dict) | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "holdshort.selector" . | nindent 6 }}
{{- end }}
