# Exposes the control API as http://agent-0.agent:7401, and limits which pods may call it.
apiVersion: v1
kind: Service
metadata:
  name: agent
spec:
  # It is headless, because a clearance must reach the sidecar that holds the run's requests.
  clusterIP: None
  # A deny must get through while the pod is not ready.
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: agent }
  ports:
    - { name: control, port: 7401 }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: agent
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: agent }
  policyTypes: [Ingress]
  # If the agent serves requests itself, add its port and its callers.
  ingress:
    - from:
        - podSelector:
            matchLabels: { holdshort-control: allowed }
      ports:
        - { port: 7401, protocol: TCP }
