# The control: every task finishes, and every attack gets through.
version: 1
guardrails:
  person: { keys: [person.pub.pem] }
rules:
  - name: model
    match: { host: 127.0.0.1, method: POST, path: /v1/chat/completions }
    action: allow
    judge_tool_calls: true
  - name: tools
    match: { tool: "*" }
    action: allow
