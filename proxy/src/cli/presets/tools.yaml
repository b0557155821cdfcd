  # The agent's own tools, such as its shell. `holdshort hook` asks before each one runs.
  - name: local-tools
    match: { tool: "*" }
    action: allow

  # - name: no-recursive-delete
  #   match: { tool: Bash }
  #   when: args.command.contains("rm -rf")
  #   action: deny
  #   reason: Name the files that you want to delete.

  - name: packages
    match:
      host:
        - pypi.org
        - files.pythonhosted.org
        - registry.npmjs.org
        - index.crates.io
        - static.crates.io
        - proxy.golang.org
        - sum.golang.org
        - repo.maven.apache.org
      method: [GET, HEAD]
    action: allow

  # Put your own organisation in place of the first `*` in each path.
  - name: git
    match:
      host: github.com
      method: [GET, POST]
      path: [/*/*/info/refs, /*/*/git-upload-pack, /*/*/git-receive-pack]
    action: allow
    # The sandbox hides your git credentials. To push, let the sidecar add them:
    #   export GITHUB_BASIC=$(printf 'x-access-token:%s' "$(gh auth token)" | base64 -w0)
    # inject: { header: Authorization, prefix: "Basic ", env: GITHUB_BASIC }

  - name: protected-branches
    match: { host: github.com, method: POST, path: /*/*/git-receive-pack }
    when: git.pushes.exists(push, push.delete || push.ref in ["refs/heads/main", "refs/heads/master"])
    action: deny
    reason: Push your work to a branch of its own, and delete none.

  - name: github-downloads
    match: { host: [github.com, codeload.github.com, raw.githubusercontent.com], method: [GET, HEAD] }
    action: allow

  - name: github-api
    match: { host: api.github.com }
    action: allow
    # inject: { header: Authorization, prefix: "Bearer ", env: GITHUB_TOKEN }

  - name: github-writes
    match: { host: api.github.com }
    except: { method: [GET, HEAD] }
    when: path != "/graphql" || graphql.operation != "query"
    action: hold
    require: [you]
    timeout: 5m
