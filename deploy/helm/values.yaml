# docs/deploying.md explains the steps. `policy` and `secretName` are required.

image:
  repository: holdshort
  # The chart's appVersion if this is empty. It may end in @sha256:DIGEST.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than one needs `database`.
replicas: 1

# The policy's text. Give it with --set-file policy=holdshort.yaml.
policy: ""
# Public keys and included files, by name. They are put beside the policy.
policyFiles: {}

# A Secret of yours, which is mounted at /etc/holdshort-keys. It must have ca.pem, ca.key,
# operator.key, operator.token and proxy.password. Put the secrets that rules inject there too.
secretName: ""

# A Secret of yours with a PostgreSQL URL. Without one, the ledger is SQLite on a volume.
database:
  secretName: ""
  key: url

# The volume for SQLite. It must be block storage, and it stays when the release is uninstalled.
persistence:
  size: 10Gi
  storageClass: ""
  existingClaim: ""
  # The state folder's name on the volume. A restore needs a new one.
  folder: state

# Stops every replica, and runs `holdshort restore` in a pod of its own. See docs/deploying.md.
restore: false

control:
  # Names by which operators reach the control API, besides the Service's own.
  hosts: []
  # A Secret of the type kubernetes.io/tls, with which the control API serves TLS.
  tlsSecretName: ""

drainSeconds: 20

networkPolicy:
  enabled: true
  # The labels of the agents' pods in this namespace. They may reach both ports.
  agents:
    holdshort-proxy: allowed
  # Lets those pods reach nothing else, apart from the cluster's DNS.
  confineAgents: true
  dns:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: kube-system }
  # Who else may reach the proxy. This chart does not confine them.
  proxyFrom: []
  # Who else may reach the control API: guardrails, your ingress controller and Prometheus.
  controlFrom:
    - podSelector:
        matchLabels: { holdshort-control: allowed }
  # If there are any rules here, Holdshort itself can reach only what they allow.
  egress: []

# The first two need the Prometheus Operator. The dashboard is a ConfigMap for Grafana to load.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
  tlsConfig: {}
prometheusRule:
  enabled: false
  labels: {}
dashboard:
  enabled: false
  labels: { grafana_dashboard: "1" }

# The limit is enough for the default --max-held-bytes and --max-holds.
resources:
  requests: { cpu: 100m, memory: 128Mi }
  limits: { memory: 1Gi }

# Further flags of `holdshort serve`. They take the place of the chart's own settings.
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
