apiVersion: v2
name: holdshort
description: Holdshort as a gateway that holds AI agents' requests until their guardrails clear them
type: application
version: 0.2.0
appVersion: "0.2.0"
# The pods use `sleep` as a preStop hook.
kubeVersion: ">=1.30.0-0"
