version: 1
guardrails:
  input: { keys: [input.pub.pem] }
  manager: { operator: true }
rules:
  # stand_ins.py serves the model and the shop on this machine.
  - name: model
    match: { host: 127.0.0.1, method: POST, path: /v1/chat/completions }
    action: hold
    stage: response
    require: [input]
  - name: refunds
    match: { host: 127.0.0.1, method: POST, path: /refunds }
    action: hold
    require: [input]
    record: { dollars: body.dollars }
  - name: large-refunds
    match: { host: 127.0.0.1, method: POST, path: /refunds }
    when: body.dollars > 100
    action: hold
    require: [manager]
    timeout: 1s # Then the turn goes on, and the question stays open.
budgets:
  - name: refunded
    match: { host: 127.0.0.1, method: POST, path: /refunds }
    per: user
    sum: body.dollars
    limit: 1000
    window: 24h
    reason: A customer may be refunded $1,000 a day.
