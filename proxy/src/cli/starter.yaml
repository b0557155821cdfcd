# A Holdshort policy. After a change, run: holdshort policy check
#
# The order of the rules does not matter. When several apply, the strictest wins:
# deny, then hold, then allow. A request that no rule allows is dropped.
version: 1

guardrails:
  # Anyone who has input.pem can sign for this guardrail. To rotate it, list a second key.
  input:
    keys: [input.pub.pem]

rules:
  # The model is called at once, so it works while the guardrail runs. Its answer is
  # held, so no tool call and no streamed word reaches the agent before the verdict.
  - name: openai
    match: { host: api.openai.com, method: POST, path: [/v1/responses, /v1/chat/completions] }
    action: hold
    stage: response
    require: [input]

  - name: anthropic
    match: { host: api.anthropic.com, method: POST, path: /v1/messages }
    action: hold
    stage: response
    require: [input]

  # Hosted tools (web search, code execution, remote MCP) run at the provider as soon
  # as the request is sent, and a stored conversation or a background job is changed
  # at once. If a request has any of these, the request itself is held.
  - name: hosted-tools
    match:
      host: [api.openai.com, api.anthropic.com]
      method: POST
      path: [/v1/responses, /v1/chat/completions, /v1/messages]
    when: size(hosted_tools) > 0 || size(provider_effects) > 0
    action: hold
    require: [input]

  # Rules for your tools. Replace api.example.com with your own host.
  - name: reads
    match: { host: api.example.com, method: [GET, HEAD] }
    action: allow

  - name: writes
    match: { host: api.example.com, method: [POST, PUT, PATCH, DELETE] }
    action: hold
    require: [input]
    timeout: 30s

  # A limit that applies whatever the guardrail says. The model is shown the reason.
  # - name: refund-limit
  #   match: { host: api.example.com, method: POST, path: /refunds }
  #   when: body.amount > 10000
  #   action: deny
  #   reason: Refunds are limited to 10,000 cents.
