cases:
  - name: reading needs no clearance
    request: GET https://comms.example.com/broadcasts/42
    expect: allow

  - name: an internal broadcast waits for the guardrail
    request: POST https://comms.example.com/broadcasts
    json: { external: false, recipient_count: 200 }
    expect: hold
    stage: request
    require: [input]
    charges: {}

  - name: a large internal one is only noted
    request: POST https://comms.example.com/broadcasts
    json: { external: false, recipient_count: 9000 }
    expect: hold
    shadow: { internal-broadcast-limit: deny }

  - name: a small external broadcast counts against the budget
    request: POST https://comms.example.com/broadcasts
    json: { external: true, recipient_count: 1000 }
    expect: hold
    charges: { external-recipients: 1000 }

  - name: a large external broadcast is denied
    request: POST https://comms.example.com/broadcasts
    json: { external: true, recipient_count: 50000 }
    expect: deny
    rule: broadcast-limit

  - name: and so is one to another spelling of the path
    request: POST https://comms.example.com/drafts/..//Broadcasts/
    json: { external: true, recipient_count: 50000 }
    expect: deny
    rule: broadcast-limit

  - name: a count in quotes is not a number
    request: POST https://comms.example.com/broadcasts
    json: { external: true, recipient_count: "50000" }
    expect: policy_error

  - name: a write in the guise of a read still waits
    request: GET https://comms.example.com/broadcasts/42
    headers: { X-HTTP-Method-Override: DELETE }
    expect: hold

  - name: other hosts are out of reach
    request: GET https://example.org/
    expect: deny
