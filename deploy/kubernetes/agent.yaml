# The agent's pod. Its containers start in this order: lockdown, holdshort, agent.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: agent
spec:
  # Each replica has a ledger, verdicts and idempotency keys of its own.
  replicas: 1
  serviceName: agent
  selector:
    matchLabels: { app.kubernetes.io/name: agent }
  template:
    metadata:
      labels: { app.kubernetes.io/name: agent }
    spec:
      automountServiceAccountToken: false
      # A Service named holdshort would otherwise add HOLDSHORT_* variables of its own.
      enableServiceLinks: false
      # The agent stops first, and the sidecar then drains for up to 20 s.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        fsGroup: 7400
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }

      initContainers:
        # NetworkPolicy sees a pod as one address, so it cannot tell the agent from its sidecar.
        - name: lockdown
          image: holdshort-lockdown
          securityContext:
            runAsUser: 0
            runAsGroup: 0
            runAsNonRoot: false
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL], add: [NET_ADMIN] }
          resources:
            requests: { cpu: 10m, memory: 16Mi }
            limits: { memory: 64Mi }

        - name: holdshort
          image: holdshort
          # A native sidecar: ready before the agent starts, and stopped after it.
          restartPolicy: Always
          env:
            - { name: HOLDSHORT_LISTEN, value: "127.0.0.1:7400" }
            # In an IPv6-only cluster: "[::]:7401".
            - { name: HOLDSHORT_CONTROL, value: "0.0.0.0:7401" }
            - { name: HOLDSHORT_CA_CERT, value: /etc/holdshort-keys/ca.pem }
            - { name: HOLDSHORT_CA_KEY, value: /etc/holdshort-keys/ca.key }
            # The sidecar creates this subfolder, because root owns the volume's top folder.
            - { name: HOLDSHORT_STATE, value: /var/lib/holdshort/state }
          ports:
            - { name: control, containerPort: 7401 }
          startupProbe:
            httpGet: { path: /readyz, port: control }
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /readyz, port: control }
            periodSeconds: 5
          # This is not /readyz, because a restart does not fix a full disk.
          livenessProbe:
            httpGet: { path: /healthz, port: control }
            periodSeconds: 10
            timeoutSeconds: 5
          securityContext:
            # The lockdown lets only this user send traffic out.
            runAsUser: 7400
            runAsGroup: 7400
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: 100m, memory: 64Mi }
            # This is enough for the default --max-held-bytes and --max-holds.
            limits: { memory: 1Gi }
          volumeMounts:
            - { name: ledger, mountPath: /var/lib/holdshort }
            - { name: policy, mountPath: /etc/holdshort, readOnly: true }
            - { name: keys, mountPath: /etc/holdshort-keys, readOnly: true }

      containers:
        - name: agent
          image: agent
          env:
            - { name: HTTP_PROXY, value: "http://127.0.0.1:7400" }
            - { name: HTTPS_PROXY, value: "http://127.0.0.1:7400" }
            - { name: http_proxy, value: "http://127.0.0.1:7400" }
            - { name: https_proxy, value: "http://127.0.0.1:7400" }
            - { name: NODE_USE_ENV_PROXY, value: "1" }
            - { name: SSL_CERT_FILE, value: /etc/holdshort-ca/ca.pem }
            - { name: REQUESTS_CA_BUNDLE, value: /etc/holdshort-ca/ca.pem }
            - { name: CURL_CA_BUNDLE, value: /etc/holdshort-ca/ca.pem }
            - { name: NODE_EXTRA_CA_CERTS, value: /etc/holdshort-ca/ca.pem }
            - { name: HOLDSHORT_CA_FILE, value: /etc/holdshort-ca/ca.pem }
            - { name: HOLDSHORT_PROXY_URL, value: "http://127.0.0.1:7400" }
            - { name: HOLDSHORT_CONTROL_URL, value: "http://127.0.0.1:7401" }
          securityContext:
            # The agent must not run as user 7400, or be able to become it.
            runAsUser: 1000
            runAsGroup: 1000
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: ca, mountPath: /etc/holdshort-ca, readOnly: true }

      volumes:
        - name: policy
          configMap: { name: holdshort-policy }
        - name: keys
          secret:
            secretName: holdshort-keys
            defaultMode: 288 # 0440
        - name: ca
          secret:
            secretName: holdshort-keys
            items:
              - { key: ca.pem, path: ca.pem }

  volumeClaimTemplates:
    - metadata:
        name: ledger
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
