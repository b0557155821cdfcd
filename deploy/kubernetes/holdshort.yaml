version: 1
owner: comms-platform
guardrails:
  input:
    keys: [/etc/holdshort-keys/input.pub.pem]
rules:
  - name: reads
    match: { host: comms.example.com, method: GET }
    action: allow
  - name: writes
    match: { host: comms.example.com, method: [POST, PUT, PATCH, DELETE] }
    action: hold
    require: [input]
