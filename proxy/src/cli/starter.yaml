# A Holdshort policy. After a change, run: holdshort policy check
#
# The order of the rules means nothing. Of those that apply, the strictest wins:
# deny, then hold, then allow. A request that no rule allows is dropped.
version: 1

guardrails:
  # Whoever holds input.pem speaks for this guardrail. List a second key to rotate.
  input:
    keys: [input.pub.pem]

rules:
  # The model is called at once, so it thinks while the guardrail runs. Its answer
  # waits: no tool call and no streamed word reaches the agent before the verdict.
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

  # Hosted tools (web search, code execution, remote MCP) act at the provider, out of
  # reach once the request is sent. So with any of them the request itself waits.
  - name: hosted-tools
    match:
      host: [api.openai.com, api.anthropic.com]
      method: POST
      path: [/v1/responses, /v1/chat/completions, /v1/messages]
    when: size(hosted_tools) > 0
    action: hold
    require: [input]

  # Your tools. Put your own host in place of api.example.com.
  - name: reads
    match: { host: api.example.com, method: [GET, HEAD] }
    action: allow

  - name: writes
    match: { host: api.example.com, method: [POST, PUT, PATCH, DELETE] }
    action: hold
    require: [input]
    timeout: 30s

  # A limit that holds whatever the guardrail says. The model is shown the reason.
  # - name: refund-limit
  #   match: { host: api.example.com, method: POST, path: /refunds }
  #   when: body.amount > 10000
  #   action: deny
  #   reason: Refunds are limited to 10,000 cents.
