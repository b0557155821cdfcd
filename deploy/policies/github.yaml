# yaml-language-server: $schema=policy.schema.json
#
# A coding agent in one GitHub organisation. It reads, comments and opens pull
# requests; a person approves each merge. The release team narrows it further.
version: 1
owner: developer-platform
include: [github-release-team.yaml]

guardrails:
  input:
    keys: [input.pub.pem] # a sample key: create your own with `holdshort keygen input`
  review:
    operator: true

rules:
  - name: read
    match: { host: api.github.com, method: GET, path: /repos/acme/** }
    except: { path: [/repos/acme/*/actions/secrets/**, /repos/acme/*/hooks/**] }
    action: allow
    inject: &token { header: Authorization, prefix: "Bearer ", env: GITHUB_TOKEN }

  - name: propose
    match:
      host: api.github.com
      method: POST
      path: [/repos/acme/*/issues, /repos/acme/*/issues/*/comments, /repos/acme/*/pulls]
    action: hold
    require: [input]
    inject: *token

  - name: merge
    match: { host: api.github.com, method: PUT, path: /repos/acme/*/pulls/*/merge }
    action: hold
    require: [input, review]
    timeout: 2m
    inject: *token

budgets:
  - name: proposals
    match: { host: api.github.com, method: POST }
    per: run
    limit: 20
    reason: A run may make 20 issues, comments and pull requests.
