# A Holdshort policy for Codex. Start it with: holdshort run --sandbox -- codex
#
# The order of the rules means nothing. Of those that apply, the strictest wins:
# deny, then hold, then allow. A request that no rule allows is dropped.
version: 1

guardrails:
  you: { operator: true }

rules:
  - name: model
    match: &model
      host: [api.openai.com, chatgpt.com]
      method: POST
      path: [/v1/responses/**, /backend-api/codex/responses/**]
    action: allow

  # Web search, code execution and remote MCP servers act at the provider, past these rules.
  - name: hosted-tools
    match: *model
    when: size(hosted_tools) > 0
    action: hold
    require: [you]
    timeout: 5m

  - name: account
    match:
      host: [api.openai.com, chatgpt.com]
      method: GET
      path: [/v1/models, /backend-api/codex/models]
    action: allow

  - name: sign-in
    match: { host: auth.openai.com, method: POST, path: [/oauth/token, /api/accounts/deviceauth/*] }
    action: allow

