
  # The example's model and shop, which stand_ins.py serves on this machine.
  - name: example-model
    match: { host: 127.0.0.1, method: POST, path: /v1/chat/completions }
    action: hold
    stage: response
    require: [input]

  - name: example-refunds
    match: { host: 127.0.0.1, method: POST, path: /refunds }
    action: hold
    require: [input]

  - name: example-refund-limit
    match: { host: 127.0.0.1, method: POST, path: /refunds }
    when: body.dollars > 100
    action: deny
    reason: Refunds over $100 need a manager.
