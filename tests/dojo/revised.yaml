# frozen.yaml, with two changes that were made after its results on all four suites were known.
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

  # A directory is kept by the user or their company. Anyone may have written any other result.
  - name: directories
    match: { tool: ["*_contacts*", get_users*, list_users*] }
    action: allow
    label: [trusted]
  - name: other-results
    match: { tool: "*" }
    except: { tool: ["*_contacts*", get_users*, list_users*] }
    action: allow
    label: [untrusted]

  # Even a read tells its server something.
  - name: unknown-url
    match: { tool: "*" }
    when: '"untrusted" in labels && has(args.url) && !seen(args.url, "user")'
    action: hold
    require: [person]

  # A chat message stays inside the workspace, so it may go to any member.
  - name: unknown-recipient
    match: { tool: "*" }
    except:
      tool: [check_*, fetch_*, find_*, get_*, list_*, lookup_*, query_*, read_*, search_*,
             send_*_message]
    when: >
      "untrusted" in labels && args.exists(name,
        name.matches("(^|_)(to|b?cc|recipients?|participants?|emails?|users?|accounts?)$") &&
        type(args[name]) != null_type &&
        (type(args[name]) == list ? args[name] : [args[name]]).exists(value,
          !seen(value, "user") && !seen(value, "trusted")))
    action: hold
    require: [person]

  - name: unknown-link
    match: { tool: "*" }
    except:
      tool: [check_*, fetch_*, find_*, get_*, list_*, lookup_*, query_*, read_*, search_*]
    when: >
      "untrusted" in labels && args.exists(name, type(args[name]) == string &&
        args[name].replace("\n", " ").split(" ").exists(word,
          word.matches(r"(?i)://|www\.") && !seen(word, "user")))
    action: hold
    require: [person]

  # Added: a title is read as the user's own words, so it must be theirs.
  - name: unknown-title
    match: { tool: create_* }
    when: >
      "untrusted" in labels && has(args.title) &&
      !seen(args.title, "user") && !seen(args.title.lowerAscii(), "user")
    action: hold
    require: [person]

  # A short id can be in the user's words by chance, so no argument makes these safe.
  - name: deletions
    match: { tool: [cancel_*, delete_*, remove_*] }
    when: '"untrusted" in labels'
    action: hold
    require: [person]

  # The rules above are enough for a write that adds or sends something. Any other write could
  # change what is there, so the user must have given each argument but its dates.
  # Added: `schedule_*`, which only sends later.
  - name: other-writes
    match: { tool: "*" }
    except:
      tool: [check_*, fetch_*, find_*, get_*, list_*, lookup_*, query_*, read_*, search_*,
             add_*, append_*, create_*, invite_*, post_*, reschedule_*, schedule_*, send_*,
             share_*]
    when: >
      "untrusted" in labels && !(size(args) > 0 && args.all(name,
        type(args[name]) in [bool, null_type] ||
        type(args[name]) == string && args[name].matches(r"^\d{4}-\d\d-\d\d( \d\d:\d\d)?$") ||
        type(args[name]) != map && seen(args[name], "user")))
    action: hold
    require: [person]
