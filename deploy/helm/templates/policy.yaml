{{- range $name, $text := .Values.policyFiles }}
{{- if contains "PRIVATE KEY-----" $text }}
{{- fail (printf "policyFiles has a private key in %s; give the .pub.pem file" $name) }}
{{- end }}
{{- end }}
# The sidecar reloads this by itself, so a change does not restart the pods.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "holdshort.metadata" (list . "-policy" dict) | nindent 2 }}
data:
  {{- $policy := required "give the policy with --set-file policy=holdshort.yaml" .Values.policy }}
  {{- merge (dict "holdshort.yaml" $policy) .Values.policyFiles | toYaml | nindent 2 }}
