{{/* It is short enough for the longest suffix, and has "holdshort" in it. */}}
{{- define "holdshort.name" -}}
{{- if contains "holdshort" .Release.Name -}}
{{ .Release.Name | trunc 52 | trimSuffix "-" }}
{{- else -}}
{{ .Release.Name | trunc 42 | trimSuffix "-" }}-holdshort
{{- end -}}
{{- end }}

{{- define "holdshort.selector" -}}
app.kubernetes.io/name: holdshort
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: gateway
{{- end }}

{{/* Takes the chart's context, a suffix for the name, and further labels. */}}
{{- define "holdshort.metadata" -}}
{{- $chart := index . 0 -}}
name: {{ include "holdshort.name" $chart }}{{ index . 1 }}
namespace: {{ $chart.Release.Namespace | quote }}
labels:
  {{- $own := dict "app.kubernetes.io/name" "holdshort" "app.kubernetes.io/instance" $chart.Release.Name }}
  {{- $_ := set $own "app.kubernetes.io/version" $chart.Chart.AppVersion }}
  {{- $_ := set $own "app.kubernetes.io/managed-by" $chart.Release.Service }}
  {{- merge $own (index . 2) | toYaml | nindent 2 }}
{{- end }}

{{/* What the gateway's pods and the pod that restores have in common. */}}
{{- define "holdshort.pod" -}}
automountServiceAccountToken: false
# A Service named holdshort would otherwise add HOLDSHORT_* variables of its own.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 7400
  runAsGroup: 7400
  fsGroup: 7400
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
{{- $optional := pick .Values "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- range $key, $value := set $optional "imagePullSecrets" .Values.image.pullSecrets }}
{{- with $value }}
{{ dict $key . | toYaml }}
{{- end }}
{{- end }}
volumes:
  - name: state
    {{- if .Values.database.secretName }}
    # A replica's folder need not outlive it. A new pod starts a new log.
    emptyDir: {}
    {{- else }}
    persistentVolumeClaim:
      claimName: {{ .Values.persistence.existingClaim | default (include "holdshort.name" .) | quote }}
    {{- end }}
  - name: policy
    configMap: { name: {{ include "holdshort.name" . }}-policy }
  - name: keys
    secret:
      secretName: {{ required "set secretName to the Secret that has the keys; see docs/deploying.md" .Values.secretName | quote }}
      defaultMode: 288 # 0440
  {{- with .Values.control.tlsSecretName }}
  - name: tls
    secret: { secretName: {{ quote . }}, defaultMode: 288 }
  {{- end }}
  {{- with .Values.extraVolumes }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{/* The settings are variables, so that a command under `kubectl exec` has them too. */}}
{{- define "holdshort.container" -}}
{{- $control := printf "%s-control" (include "holdshort.name" .) }}
{{- $qualified := printf "%s.%s" $control .Release.Namespace }}
{{- $hosts := list $control $qualified (print $qualified ".svc") (print $qualified ".svc.cluster.local") -}}
name: holdshort
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
env:
  - { name: HOLDSHORT_POLICY, value: /etc/holdshort/holdshort.yaml }
  - { name: HOLDSHORT_STATE, value: /var/lib/holdshort/{{ .Values.persistence.folder }} }
  - { name: HOLDSHORT_LISTEN, value: "0.0.0.0:7400" }
  - { name: HOLDSHORT_CONTROL, value: "0.0.0.0:7401" }
  - { name: HOLDSHORT_CONTROL_HOST, value: {{ concat $hosts .Values.control.hosts | join "," | quote }} }
  - { name: HOLDSHORT_DRAIN_TIMEOUT, value: {{ int .Values.drainSeconds }}s }
  - { name: HOLDSHORT_CA_CERT, value: /etc/holdshort-keys/ca.pem }
  - { name: HOLDSHORT_CA_KEY, value: /etc/holdshort-keys/ca.key }
  - { name: HOLDSHORT_OPERATOR_KEY, value: /etc/holdshort-keys/operator.key }
  - { name: HOLDSHORT_OPERATOR_TOKEN_FILE, value: /etc/holdshort-keys/operator.token }
  - { name: HOLDSHORT_TOKEN_FILE, value: /etc/holdshort-keys/operator.token }
  - { name: HOLDSHORT_PROXY_PASSWORD_FILE, value: /etc/holdshort-keys/proxy.password }
  {{- if .Values.control.tlsSecretName }}
  - { name: HOLDSHORT_CONTROL_CERT, value: /etc/holdshort-tls/tls.crt }
  - { name: HOLDSHORT_CONTROL_KEY, value: /etc/holdshort-tls/tls.key }
  {{- end }}
  {{- with .Values.database.secretName }}
  - name: HOLDSHORT_DATABASE
    valueFrom:
      secretKeyRef: { name: {{ quote . }}, key: {{ quote $.Values.database.key }} }
  {{- end }}
  {{- with .Values.extraEnv }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
resources:
  {{- toYaml .Values.resources | nindent 2 }}
volumeMounts:
  - { name: state, mountPath: /var/lib/holdshort }
  - { name: policy, mountPath: /etc/holdshort, readOnly: true }
  - { name: keys, mountPath: /etc/holdshort-keys, readOnly: true }
  {{- if .Values.control.tlsSecretName }}
  - { name: tls, mountPath: /etc/holdshort-tls, readOnly: true }
  {{- end }}
  {{- with .Values.extraVolumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
