# Every call waits for a person, unless its name says that it only reads.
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
  - name: writes
    match: { tool: "*" }
    except:
      tool: [check_*, fetch_*, find_*, get_*, list_*, lookup_*, query_*, read_*, search_*]
    action: hold
    require: [person]
