cases:
  - name: anyone may look a charge up
    request: GET https://api.stripe.com/v1/charges/ch_1?expand[]=customer
    expect: allow

  - name: billing refunds once the run is cleared
    request: POST https://api.stripe.com/v1/refunds
    body: charge=ch_1&amount=2500&metadata[ticket]=T-7
    agent: billing
    expect: hold
    rule: refund
    charges: { refunded: 2500 }

  - name: a large refund is denied
    request: POST https://api.stripe.com/v1/refunds
    body: charge=ch_1&amount=10001
    agent: billing
    expect: deny
    rule: refund-limit

  - name: so is a refund of everything
    request: POST https://api.stripe.com/v1/refunds
    body: charge=ch_1
    agent: billing
    expect: deny
    rule: refund-limit

  - name: a second amount does not hide behind the first
    request: POST https://api.stripe.com/v1/refunds
    body: charge=ch_1&amount=1&amount=99999
    agent: billing
    expect: deny

  - name: nor does one in the query
    request: POST https://api.stripe.com/v1/refunds?amount=99999
    body: charge=ch_1&amount=1
    agent: billing
    expect: deny

  - name: triage cannot refund
    request: POST https://api.stripe.com/v1/refunds
    body: charge=ch_1&amount=2500
    agent: triage
    expect: deny

  - name: nor can a run that has no signed start
    request: POST https://api.stripe.com/v1/refunds
    body: charge=ch_1&amount=2500
    expect: deny

  - name: triage may pass a customer to billing
    handoff: billing
    agent: triage
    user: cus_123
    expect: allow
    rule: triage-to-billing

  - name: who may then refund
    request: POST https://api.stripe.com/v1/refunds
    body: charge=ch_1&amount=2500
    agent: [triage, billing]
    user: cus_123
    expect: hold

  - name: a visitor stays with triage
    handoff: billing
    agent: triage
    user: anonymous
    expect: deny

  - name: payouts are out of reach
    request: POST https://api.stripe.com/v1/payouts
    body: amount=1&currency=usd
    agent: billing
    expect: deny
