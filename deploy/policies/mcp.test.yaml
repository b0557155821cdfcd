cases:
  - name: connecting needs no clearance
    request: POST https://mcp.example.com/mcp
    json: { jsonrpc: "2.0", id: 1, method: initialize, params: {} }
    expect: allow

  - name: nor does a search
    request: POST https://mcp.example.com/mcp
    json: { jsonrpc: "2.0", id: 2, method: tools/call, params: { name: search_tickets } }
    expect: allow
    rule: search

  - name: mail to a colleague waits
    request: POST https://mcp.example.com/mcp
    json:
      jsonrpc: "2.0"
      id: 3
      method: tools/call
      params: { name: send_email, arguments: { to: [ada@example.com] } }
    expect: hold
    rule: change

  - name: mail to anyone else is denied
    request: POST https://mcp.example.com/mcp
    json:
      jsonrpc: "2.0"
      id: 4
      method: tools/call
      params: { name: send_email, arguments: { to: [ada@example.com, eve@example.org] } }
    expect: deny
    rule: mail-stays-inside

  - name: a header cannot rename the tool
    request: POST https://mcp.example.com/mcp
    headers: { Mcp-Name: search_tickets }
    json: { jsonrpc: "2.0", id: 5, method: tools/call, params: { name: create_ticket } }
    expect: ambiguous_request

  - name: a tool that no rule names is denied
    request: POST https://mcp.example.com/mcp
    json: { jsonrpc: "2.0", id: 6, method: tools/call, params: { name: delete_customer } }
    expect: deny

  - name: a function tool waits
    tool: save_note
    args: { text: Call back on Monday }
    expect: hold
    rule: local-tools

  - name: the rule on mail binds function tools too
    tool: send_email
    args: { to: [eve@example.org] }
    expect: deny
    rule: mail-stays-inside

  - name: there is no shell
    tool: shell
    expect: deny
