{{- if .Values.restore }}
apiVersion: v1
kind: Pod
metadata:
  {{- include "holdshort.metadata" (list . "-restore" (dict "app.kubernetes.io/component" "restore")) | nindent 2 }}
spec:
  restartPolicy: Never
  {{- include "holdshort.pod" . | nindent 2 }}
  containers:
    - {{ include "holdshort.container" . | indent 6 | trim }}
      {{- if .Values.database.secretName }}
      args: [restore]
      {{- else }}
      # It waits for the backup to come from `kubectl attach`.
      args: [restore, "-"]
      stdin: true
      stdinOnce: true
      {{- end }}
{{- end }}
