# The policy of the samples that `make.py` stores.
version: 1
operators:
  controller: { keys: [controller.pub.pem], groups: [treasury] }
  deputy: { keys: [deputy.pub.pem], groups: [treasury] }
guardrails:
  input: { keys: [input.pub.pem] }
  treasury: { operator: true, approvers: [treasury], quorum: 2 }
  person: { operator: true }
budgets:
  - { name: spent, match: { host: pay.example.com }, per: run, sum: body.amount, limit: 100 }
  - name: credited
    match: { host: shop.example.com, path: /credits/** }
    per: user
    sum: body.amount
    limit: 100
    free_statuses: [404]
rules:
  - name: payments
    match: { host: pay.example.com, method: POST }
    action: hold
    require: [input]
  - name: refunds
    match: { host: shop.example.com, method: POST, path: /refunds }
    action: hold
    require: [treasury]
    record: { amount: int(body.amount) }
  - name: news
    match: { host: shop.example.com, method: GET, path: /news }
    action: allow
    label: [untrusted]
  - name: contacts
    match: { host: shop.example.com, method: GET, path: /contacts }
    action: allow
    label: [trusted]
  - name: writes
    match: { host: shop.example.com, method: POST, path: [/mail, /credits/**, /v1/**] }
    action: allow
  - name: mail-after-news
    match: { host: shop.example.com, method: POST, path: /mail }
    when: '"untrusted" in labels && !seen(body.to, "trusted") && !seen(body.to, "user")'
    action: hold
    require: [person]
