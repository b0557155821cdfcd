# yaml-language-server: $schema=policy.schema.json
#
# github.yaml includes this file. An included file can only add restrictions.
version: 1
owner: release-team

rules:
  - name: release-branches
    match: { host: api.github.com, method: POST, path: /repos/acme/*/pulls }
    when: body.base.startsWith("release/")
    action: deny
    reason: Open the pull request against main. The release team makes backports.
