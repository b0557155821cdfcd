# A Holdshort policy for Claude Code. Start it with: holdshort run --sandbox -- claude
#
# The order of the rules means nothing. Of those that apply, the strictest wins:
# deny, then hold, then allow. A request that no rule allows is dropped.
version: 1

guardrails:
  you: { operator: true }

rules:
  - name: model
    match: { host: api.anthropic.com, method: POST, path: [/v1/messages, /v1/messages/count_tokens] }
    action: allow

  # Web search, code execution and remote MCP servers act at the provider, past these rules.
  - name: hosted-tools
    match: { host: api.anthropic.com, method: POST, path: /v1/messages }
    when: size(hosted_tools) > 0
    action: hold
    require: [you]
    timeout: 5m

  - name: account
    match:
      host: [api.anthropic.com, platform.claude.com]
      method: [GET, HEAD]
      path: [/api/**, /v1/models/**, /v1/oauth/hello]
    action: allow

  - name: sign-in
    match: { host: platform.claude.com, method: POST, path: /v1/oauth/token }
    action: allow

