# yaml-language-server: $schema=policy.schema.json
#
# A messaging service. Agents read freely and write once their run is cleared.
# No clearance lets one write to thousands of people outside the company.
version: 1
owner: comms-platform

guardrails:
  input:
    keys: [input.pub.pem] # a sample key: create your own with `holdshort keygen input`

rules:
  - name: reads
    match: { host: comms.example.com, method: [GET, HEAD] }
    action: allow

  - name: writes
    match: { host: comms.example.com, method: [POST, PUT, PATCH, DELETE] }
    action: hold
    require: [input]

  - name: broadcast-limit
    intent: A mistake that reaches customers cannot be taken back.
    match: { host: comms.example.com, method: POST, path: /broadcasts }
    when: body.external && body.recipient_count > 1000
    action: deny
    reason: External broadcasts are limited to 1,000 recipients.

  - name: internal-broadcast-limit
    intent: Find out how often this rule would apply, before enforcing it.
    match: { host: comms.example.com, method: POST, path: /broadcasts }
    when: body.recipient_count > 5000
    action: deny
    shadow: true

budgets:
  - name: external-recipients
    intent: Fifty broadcasts to 1,000 people reach as many as one to 50,000.
    match: { host: comms.example.com, method: POST, path: /broadcasts }
    when: body.external
    per: session
    sum: body.recipient_count
    limit: 2000
    window: 24h
    reason: A conversation may reach 2,000 external recipients a day.
