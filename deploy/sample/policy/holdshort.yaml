version: 1
owner: compose-sample
guardrails:
  input:
    keys: [/public/input.pub.pem]
rules:
  - name: reads
    match: { host: comms, method: GET }
    action: allow
  - name: writes
    match: { host: comms, method: POST }
    action: hold
    require: [input]
