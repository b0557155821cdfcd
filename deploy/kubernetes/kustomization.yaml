# Needs Kubernetes 1.29 or later, and the Secret that docs/deploying.md describes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - agent.yaml
  - control.yaml

configMapGenerator:
  - name: holdshort-policy
    files: [holdshort.yaml]
    options:
      # Under a fixed name a changed policy is reloaded in place, and the pod keeps running.
      disableNameSuffixHash: true

# Set newName and newTag to your own registry's.
images:
  - { name: agent, newTag: latest }
  - { name: holdshort, newTag: 0.2.0 }
  - { name: holdshort-lockdown, newTag: 0.2.0 }
