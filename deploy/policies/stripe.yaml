# yaml-language-server: $schema=policy.schema.json
#
# Refunds through Stripe. The agent never has the API key, so bypassing the
# sidecar gains it nothing. Only the billing agent refunds, within limits.
version: 1
owner: payments

guardrails:
  input:
    keys: [input.pub.pem] # a sample key: create your own with `holdshort keygen input`

rules:
  - name: look-up
    match:
      host: api.stripe.com
      method: GET
      path: [/v1/charges/**, /v1/payment_intents/**, /v1/refunds/**]
    action: allow
    inject: &key { header: Authorization, prefix: "Bearer ", env: STRIPE_API_KEY }

  - name: refund
    match: { host: api.stripe.com, method: POST, path: /v1/refunds, agent: billing }
    action: hold
    require: [input]
    idempotency: upstream
    inject: *key

  - name: refund-limit
    intent: With no amount, Stripe refunds the whole charge.
    match: { host: api.stripe.com, method: POST, path: /v1/refunds }
    when: "!has(body.amount) || body.amount > 10000"
    action: deny
    reason: State an amount of at most 10,000 cents. A person makes larger refunds.

handoffs:
  - name: triage-to-billing
    intent: Triage cannot refund, but may pass a signed-in customer to one who can.
    from: triage
    to: billing
    when: user.startsWith("cus_")
    action: allow
    widen: true

budgets:
  - name: refunded
    match: { host: api.stripe.com, method: POST, path: /v1/refunds }
    per: session
    sum: body.amount
    limit: 20000
    window: 24h
    reason: A conversation may refund 20,000 cents a day.

breakers:
  - { name: probing, counts: denials, after: 5, window: 1m, pause: 10m }
  - { name: stripe-down, counts: failures, host: api.stripe.com, after: 5, window: 30s, pause: 30s }
