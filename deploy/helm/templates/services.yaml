apiVersion: v1
kind: Service
metadata:
  {{- include "holdshort.metadata" (list . "" dict) | nindent 2 }}
spec:
  selector:
    {{- include "holdshort.selector" . | nindent 4 }}
  ports:
    - { name: proxy, port: 7400, targetPort: proxy }
---
apiVersion: v1
kind: Service
metadata:
  {{- include "holdshort.metadata" (list . "-control" (dict "app.kubernetes.io/component" "control")) | nindent 2 }}
spec:
  # A lone sidecar must get a deny even while it is not ready. Of several, a ready one must get it.
  publishNotReadyAddresses: {{ le (int .Values.replicas) 1 }}
  selector:
    {{- include "holdshort.selector" . | nindent 4 }}
  ports:
    - { name: control, port: 7401, targetPort: control }
