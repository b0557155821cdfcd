cases:
  - name: the organisation's code may be read
    request: GET https://api.github.com/repos/acme/shop/contents/docs%2Fread%20me.md?ref=main
    expect: allow

  - name: another's may not
    request: GET https://api.github.com/repos/acme/%2e%2e/rival/shop
    expect: deny

  - name: nor may webhooks, in any letter case
    request: GET https://api.github.com/repos/acme/shop/HOOKS
    expect: deny

  - name: a pull request waits, and is counted
    request: POST https://api.github.com/repos/acme/shop/pulls
    json: { title: Fix the basket, head: fix-basket, base: main }
    expect: hold
    require: [input]
    charges: { proposals: 1 }

  - name: the release team's rule binds too
    request: POST https://api.github.com/repos/acme/shop/pulls
    json: { title: Fix the basket, head: fix-basket, base: release/2.1 }
    expect: deny
    rule: release-branches

  - name: a merge waits for a person too
    request: PUT https://api.github.com/repos/acme/shop/pulls/7/merge
    expect: hold
    require: [input, review]

  - name: a repository cannot be deleted
    request: DELETE https://api.github.com/repos/acme/shop
    expect: deny
