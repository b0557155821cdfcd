{{- $settings := .Values.networkPolicy }}
{{- if $settings.enabled }}
{{- $agents := list (dict "podSelector" (dict "matchLabels" $settings.agents)) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "holdshort.metadata" (list . "" dict) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "holdshort.selector" . | nindent 6 }}
  policyTypes: [Ingress{{ if $settings.egress }}, Egress{{ end }}]
  ingress:
    - ports: [{ port: 7400, protocol: TCP }]
      from:
        {{- concat $agents $settings.proxyFrom | toYaml | nindent 8 }}
    - ports: [{ port: 7401, protocol: TCP }]
      from:
        {{- concat $agents $settings.controlFrom | toYaml | nindent 8 }}
  {{- with $settings.egress }}
  egress:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- if $settings.confineAgents }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "holdshort.metadata" (list . "-agents" dict) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- toYaml $settings.agents | nindent 6 }}
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 7400, protocol: TCP }, { port: 7401, protocol: TCP }]
      to:
        - podSelector:
            matchLabels:
              {{- include "holdshort.selector" . | nindent 14 }}
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
      to:
        {{- toYaml $settings.dns | nindent 8 }}
{{- end }}
{{- end }}
