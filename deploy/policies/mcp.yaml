# yaml-language-server: $schema=policy.schema.json
#
# An MCP server over HTTP, and the agent's own function tools. Connecting and
# listing need no clearance; each call is judged by its tool and its arguments.
version: 1
owner: support-tools

guardrails:
  input:
    keys: [input.pub.pem] # a sample key: create your own with `holdshort keygen input`

rules:
  - name: search
    match: { host: mcp.example.com, path: /mcp, tool: ["search_*", "get_*"] }
    action: allow

  - name: change
    match: { host: mcp.example.com, path: /mcp, tool: [create_ticket, send_email] }
    action: hold
    require: [input]

  # A hold with no host applies to function tools, which make authorize calls.
  - name: local-tools
    match: { tool: "*" }
    except: { tool: shell }
    action: hold
    require: [input]

  # A deny with no host covers the tool wherever it is: local, or on any MCP server.
  - name: mail-stays-inside
    match: { tool: send_email }
    when: args.to.exists(address, !address.matches("^[a-z0-9._-]+@example[.]com$"))
    action: deny
    reason: Mail may go only to addresses at example.com.
