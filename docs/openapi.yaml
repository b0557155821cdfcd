openapi: 3.1.0
info:
  title: Holdshort control API
  version: 0.2.0
  license: { name: Apache-2.0, identifier: Apache-2.0 }
  description: >-
    Guardrails use this API to post clearances, and operators use it to inspect and approve requests.
    Every refusal is a Problem, and reference.md lists the codes. A request with another site's
    `Origin` is refused. For routes that need the operator token, the `Host` must be an IP address,
    localhost, or a name given with `--control-host`. Later releases may add members to any response.
servers:
  - url: http://127.0.0.1:7401
security:
  - operator: []

paths:
  /v1/clearances:
    post:
      operationId: postClearance
      summary: Post a guardrail's verdict
      description: The response is sent once the clearance is on disk. A token that fails verification gets a 401.
      security: []
      requestBody:
        required: true
        content:
          application/jwt:
            schema: { type: string }
      responses:
        "200":
          description: The clearance is recorded. `duplicate` is true if it already was.
          content:
            application/json:
              schema:
                type: object
                required: [id, verdict, duplicate]
                properties:
                  id: { $ref: "#/components/schemas/Digest" }
                  verdict: { enum: [allow, deny, start, end] }
                  duplicate: { type: boolean }
                  info: { type: object, description: "Only for a `start`. It is what `/v1/info` gives." }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/authorize:
    post:
      operationId: authorize
      summary: Ask permission for an action that is not HTTP
      description: The action is judged by the same policy as a request, and is held in the same way.
      security: []
      parameters:
        - { name: Holdshort-Timeout, in: header, schema: { type: number }, description: The longest wait in seconds }
        - { name: Holdshort-Clearance, in: header, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [tool]
              additionalProperties: false
              properties:
                run: { type: string }
                tool: { type: string }
                args: {}
      responses:
        "200":
          description: The action may go ahead
          content:
            application/json:
              schema:
                type: object
                required: [decision, receipt]
                properties:
                  decision: { enum: [allowed, released] }
                  receipt: { type: string }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/receipts/{id}:
    get:
      operationId: getReceipt
      summary: Get one request's records, with their proofs
      security: []
      parameters:
        - { name: id, in: path, required: true, schema: { type: string }, description: The value of the Holdshort-Receipt header }
      responses:
        "200": { $ref: "#/components/responses/Receipt" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/receipts/{id}/full:
    get:
      operationId: getFullReceipt
      summary: Get a receipt that also has the records of a sub-run's parents
      parameters:
        - { name: id, in: path, required: true, schema: { type: string }, description: The value of the Holdshort-Receipt header }
      responses:
        "200": { $ref: "#/components/responses/Receipt" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/questions/{id}:
    get:
      operationId: getQuestion
      summary: Learn whether a person has answered a question. It shows nothing of the request.
      security: []
      parameters:
        - { name: id, in: path, required: true, schema: { type: string }, description: The `question` of an `approval_pending` refusal }
        - { name: wait, in: query, schema: { type: number, minimum: 0 }, description: "Wait up to this many seconds, and at most 60, for it to end" }
      responses:
        "200":
          description: The question. It may still be pending before `wait` is over, if the sidecar is busy or stopping.
          content:
            application/json:
              schema:
                type: object
                required: [id, state, guardrails, expires]
                properties:
                  id: { type: string }
                  state: { enum: [pending, approved, denied, expired] }
                  guardrails: { type: array, items: { type: string }, description: The people who were asked }
                  expires: { type: string, format: date-time, description: "When it closes or, once it has, when its approval can no longer be used" }
                  reason: { type: string }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/checkpoint:
    get:
      operationId: getCheckpoint
      summary: Get the ledger's latest signed checkpoint
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/info:
    get:
      operationId: getInfo
      summary: Get what a framework adapter needs to know about the policy
      security: []
      responses:
        "200":
          description: Facts about the sidecar and its policy
          content:
            application/json:
              schema:
                type: object
                required: [version, audience, authorize, handoff_args, proxy, tunnels]
                properties:
                  version: { type: string }
                  audience: { type: string }
                  authorize: { type: boolean, description: Whether a rule covers authorize calls }
                  handoff_args: { type: boolean, description: Whether a rule reads a handoff's arguments }
                  proxy: { type: string, description: The proxy's address }
                  agent: { type: string, description: "The name that `run --agent` gave, if any" }
                  openid: { const: true, description: Present if operators can sign in through OpenID Connect }
                  tunnels: { type: array, items: { type: string }, description: Hosts that are not intercepted }
                  longest_timeout:
                    description: The longest `timeout` that a hold sets itself, if any does
                    type: object
                    required: [rule, seconds]
                    properties:
                      rule: { type: string }
                      seconds: { type: number }
        default: { $ref: "#/components/responses/Refusal" }

  /healthz:
    get:
      operationId: getHealth
      summary: Check that the process is alive
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Refusal" }

  /readyz:
    get:
      operationId: getReadiness
      summary: Check that the sidecar can write its ledger and is not shutting down
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Refusal" }

  /metrics:
    get:
      operationId: getMetrics
      summary: Get metrics for Prometheus
      security: []
      responses:
        "200":
          description: OpenMetrics text
          content:
            application/openmetrics-text:
              schema: { type: string }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/holds:
    get:
      operationId: listHolds
      summary: List this sidecar's held requests and open questions
      responses:
        "200":
          description: Up to 500 holds. Those that wait for a person come first, and then the oldest.
          content:
            application/json:
              schema:
                type: object
                required: [holds, total]
                properties:
                  holds: { type: array, items: { $ref: "#/components/schemas/Hold" } }
                  total: { type: integer }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/holds/{id}:
    get:
      operationId: getHold
      summary: Get one hold with its full content
      parameters: [$ref: "#/components/parameters/Hold"]
      responses:
        "200":
          description: The hold
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Hold" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/holds/{id}/approve:
    post:
      operationId: approveHold
      summary: Approve exactly this request, for one use
      parameters: [$ref: "#/components/parameters/Hold"]
      requestBody: { $ref: "#/components/requestBodies/Verdict" }
      responses:
        "200": { $ref: "#/components/responses/Signed" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/holds/{id}/deny:
    post:
      operationId: denyHold
      summary: Deny this request, now and whenever it is sent again
      parameters: [$ref: "#/components/parameters/Hold"]
      requestBody: { $ref: "#/components/requestBodies/Verdict" }
      responses:
        "200": { $ref: "#/components/responses/Signed" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/holds/{id}/claims:
    get:
      operationId: getClaims
      summary: Get what an operator who uses a key must sign, to approve or deny this request
      parameters:
        - $ref: "#/components/parameters/Hold"
        - { name: verdict, in: query, schema: { enum: [allow, deny], default: allow } }
        - { name: guardrail, in: query, schema: { type: string }, description: Required if the operator could approve for several }
      responses:
        "200":
          description: The claims of one token or more. The operator may add `reason` to each.
          content:
            application/json:
              schema:
                type: object
                required: [claims]
                properties:
                  claims: { type: array, items: { type: object } }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/sign-in/start:
    post:
      operationId: startSignIn
      summary: Begin an OpenID Connect sign-in to the console
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [redirect_uri]
              properties:
                redirect_uri: { type: string, description: The console's own address }
      responses:
        "200":
          description: The provider's page, and what the browser must keep until it comes back
          content:
            application/json:
              schema:
                type: object
                required: [url, attempt]
                properties:
                  url: { type: string }
                  attempt: { type: string, description: It is good for ten minutes }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/sign-in/finish:
    post:
      operationId: finishSignIn
      summary: Exchange the provider's code for a session
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [attempt, state, code]
              properties:
                attempt: { type: string }
                state: { type: string }
                code: { type: string }
      responses:
        "200":
          description: A bearer token for the operator's routes
          content:
            application/json:
              schema:
                type: object
                required: [session]
                properties:
                  session: { type: string }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/operator:
    get:
      operationId: getOperator
      summary: Find out as whom the caller is authenticated
      responses:
        "200":
          description: The operator. The shared token has no name.
          content:
            application/json:
              schema:
                type: object
                required: [name, role]
                properties:
                  name: { $ref: "#/components/schemas/Name" }
                  role: { enum: [viewer, approver, admin] }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/halts:
    get:
      operationId: listHalts
      summary: List the halts in force
      responses:
        "200": { $ref: "#/components/responses/Halts" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/halt:
    post:
      operationId: halt
      summary: Stop one agent or all agents
      requestBody: { $ref: "#/components/requestBodies/HaltRequest" }
      responses:
        "200": { $ref: "#/components/responses/Halts" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/resume:
    post:
      operationId: resume
      summary: Lift a halt
      requestBody: { $ref: "#/components/requestBodies/HaltRequest" }
      responses:
        "200": { $ref: "#/components/responses/Halts" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/budgets:
    get:
      operationId: listBudgets
      summary: Get what a run, its session, its agent and its signed user have left
      security: []
      parameters:
        - { name: run, in: query, required: true, schema: { type: string } }
      responses:
        "200":
          description: One allowance for each budget. Those for each user are left out if the run has no signed user.
          content:
            application/json:
              schema:
                type: object
                required: [budgets]
                properties:
                  budgets: { type: array, items: { $ref: "#/components/schemas/Allowance" } }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/budgets/{id}:
    get:
      operationId: getAllowance
      summary: Get one allowance. Give the one parameter that the budget's `per` names.
      parameters:
        - { name: id, in: path, required: true, description: The budget's name, schema: { type: string } }
        - { name: user, in: query, schema: { type: string } }
        - { name: session, in: query, schema: { type: string } }
        - { name: run, in: query, schema: { type: string } }
        - { name: agent, in: query, schema: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/Allowance" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/budgets/{id}/reset:
    post:
      operationId: resetAllowance
      summary: Make the whole of one allowance available again
      parameters:
        - { name: id, in: path, required: true, description: The budget's name, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: Give the one of `user`, `session`, `run` and `agent` that the budget's `per` names.
              type: object
              properties:
                user: { type: string }
                session: { type: string }
                run: { type: string }
                agent: { type: string }
                who: { $ref: "#/components/schemas/Name" }
                why: { $ref: "#/components/schemas/Name" }
      responses:
        "200": { $ref: "#/components/responses/Allowance" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/policy:
    get:
      operationId: getPolicy
      summary: Get the policy in force
      responses:
        "200":
          description: The policy
          content:
            application/json:
              schema:
                type: object
                required: [digest, owner, serial, rules, audience, guardrails, text]
                properties:
                  digest: { $ref: "#/components/schemas/Digest" }
                  owner: { $ref: "#/components/schemas/Name" }
                  serial: { type: [integer, "null"], description: The serial number of a signed bundle }
                  rules: { type: integer }
                  audience: { type: string }
                  guardrails:
                    description: Each guardrail's public keys
                    type: object
                    additionalProperties: { type: array, items: { type: string } }
                  text: { type: string, description: "The policy file, followed by the files that it includes. Only an admin sees its secrets." }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/records:
    get:
      operationId: listRecords
      summary: Search the ledger, newest first
      description: Each call scans a limited number of records, so a page may be short or empty. Continue until `next` is null.
      parameters:
        - { name: run, in: query, schema: { type: string } }
        - { name: session, in: query, schema: { type: string } }
        - { name: trace, in: query, schema: { type: string } }
        - { name: receipt, in: query, schema: { type: string } }
        - { name: event, in: query, schema: { type: string }, description: "Kinds of record, such as `release,drop`" }
        - { name: agent, in: query, schema: { type: string } }
        - { name: user, in: query, schema: { type: string }, description: "The user that the run's signed `start` names" }
        - { name: host, in: query, schema: { type: string } }
        - { name: tool, in: query, schema: { type: string } }
        - { name: rule, in: query, schema: { type: string } }
        - { name: code, in: query, schema: { type: string } }
        - { name: shadow, in: query, schema: { type: boolean, default: false }, description: "Only requests that a shadow rule would have denied, held or failed on" }
        - { name: since, in: query, schema: { type: string }, description: "A time in UTC, a date, or `15m` for 15 minutes ago" }
        - { name: until, in: query, schema: { type: string }, description: A time in the same form as `since` }
        - { name: search, in: query, schema: { type: string }, description: "Text to find anywhere in the record, in upper or lower case" }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 100 } }
        - { name: cursor, in: query, schema: { type: string }, description: The `next` of an earlier page }
        - name: timeline
          in: query
          schema: { type: boolean, default: false }
          description: Return the records oldest first, and include sub-runs. It needs `user`, or one of `run`, `session` and `trace`.
      responses:
        "200":
          description: One page of records. Each also has `log`, and in a timeline it has `depth`.
          content:
            application/json:
              schema:
                type: object
                required: [records, next]
                properties:
                  records: { type: array, items: { $ref: "#/components/schemas/Record" } }
                  next: { type: [string, "null"] }
                  archived_until: { type: string, format: date-time, description: "Records before this time are archived, and were not searched" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/ledger:
    get:
      operationId: getLedger
      summary: Get the ledger's state
      responses:
        "200":
          description: The ledger's state, with one log for each replica
          content:
            application/json:
              schema:
                type: object
                required: [available, key, logs, published]
                properties:
                  available: { type: boolean }
                  key: { type: string }
                  logs:
                    type: array
                    items:
                      type: object
                      required: [log, own, name, size, root, archived, time, checkpoint]
                      properties:
                        log: { type: integer }
                        own: { type: boolean }
                        name: { type: string }
                        size: { type: integer }
                        root: { type: string }
                        archived: { type: integer }
                        time: { type: [string, "null"], format: date-time }
                        checkpoint: { type: string }
                  published:
                    type: array
                    items:
                      type: object
                      required: [to, size, error]
                      properties:
                        to: { type: string }
                        size: { type: [integer, "null"] }
                        error: { type: [string, "null"] }
        default: { $ref: "#/components/responses/Refusal" }

webhooks:
  ask:
    post:
      operationId: ask
      summary: Holdshort sends a question to a guardrail service's `ask` URL
      security: []
      parameters:
        - name: Holdshort-Signature
          in: header
          required: true
          description: A JWT signed by the operator key, with the claims `aud`, `iat`, `exp` and `body_sha256`
          schema: { type: string }
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Summary"
                - $ref: "#/components/schemas/Content"
              required: [guardrail, audience, run]
              properties:
                guardrail: { type: string }
                audience: { type: string }
      responses:
        "200":
          description: The service's signed clearance
          content:
            application/jwt:
              schema: { type: string }
        "202":
          description: The service will post its clearance to /v1/clearances later

  announce:
    post:
      operationId: announce
      summary: Holdshort notifies a person's `webhook` of a new question, without its `run` and `key`
      security: []
      parameters:
        - name: Holdshort-Signature
          in: header
          required: true
          description: A JWT signed by the operator key, with the claims `aud`, `iat`, `exp` and `body_sha256`
          schema: { type: string }
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Summary"
              required: [id, guardrail, text]
              properties:
                id: { type: string }
                guardrail: { type: string }
                summary: { type: string }
                recorded: { type: object, description: The values of the rules' `record` }
                url: { type: [string, "null"], description: The question in the console }
                text: { type: string, description: Escaped for Slack }
                blocks: { type: array, description: The message in Slack's Block Kit }
                mrkdwn: { const: false }
                unfurl_links: { const: false }
                unfurl_media: { const: false }
      responses:
        2XX:
          description: The notification was received. After any other status, Holdshort tries up to two more times.

  verdict:
    post:
      operationId: verdict
      summary: Holdshort notifies a guardrail's `verdict_webhook` that a question has ended
      security: []
      parameters:
        - name: Holdshort-Signature
          in: header
          required: true
          description: A JWT signed by the operator key, with the claims `aud`, `iat`, `exp` and `body_sha256`
          schema: { type: string }
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [id, guardrail, state, session, user]
              properties:
                id: { type: string }
                guardrail: { type: string }
                state: { enum: [approved, denied, expired] }
                session: { $ref: "#/components/schemas/Name" }
                user: { $ref: "#/components/schemas/Name" }
                reason: { type: string }
      responses:
        2XX:
          description: The notification was received. After any other status, Holdshort tries up to two more times.

components:
  securitySchemes:
    operator:
      type: http
      scheme: bearer
      description: >-
        The contents of operator.token in the state folder, a named operator's signature on this call,
        or a session. operators.md describes these, and says which role each route needs.

  parameters:
    Hold: { name: id, in: path, required: true, schema: { type: string } }

  requestBodies:
    Verdict:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              guardrail: { type: string, description: Required to approve a hold that waits for more than one person }
              who: { type: string }
              why: { type: string, description: The reason. The caller sees it after a deny. }
              tokens: { type: array, items: { type: string }, description: "For an operator who uses a key: the hold's claims, signed" }
    HaltRequest:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              agent: { type: string, description: Leave it out to mean all agents }
              who: { type: string }
              why: { type: string }

  responses:
    Receipt:
      description: The receipt. Save it unchanged, because the proofs cover the records exactly as they are written.
      content:
        application/json:
          schema:
            type: object
            required: [receipt, records, proofs, checkpoint]
            properties:
              receipt: { type: string }
              records: { type: array, items: { $ref: "#/components/schemas/Record" } }
              proofs:
                description: An inclusion proof for each record, in Base64
                type: array
                items: { type: array, items: { type: string } }
              checkpoint: { type: string }
              withheld:
                description: The ids of the parent runs' clearances that were left out
                type: array
                items: { type: string }
    Text:
      description: Plain text
      content:
        text/plain:
          schema: { type: string }
    Signed:
      description: The person's clearance is on disk
      content:
        application/json:
          schema:
            type: object
            required: [id, guardrail, verdict, clearance]
            properties:
              id: { type: string }
              guardrail: { type: string }
              verdict: { enum: [allow, deny] }
              clearance: { $ref: "#/components/schemas/Digest" }
              quorum: { type: integer, description: Present after an approval for a guardrail that names its approvers }
              approved_by: { type: array, items: { type: string } }
    Halts:
      description: The halts in force
      content:
        application/json:
          schema:
            type: object
            required: [halts]
            properties:
              halts:
                type: array
                items:
                  type: object
                  required: [agent, who, why, since]
                  properties:
                    agent: { $ref: "#/components/schemas/Name" }
                    who: { $ref: "#/components/schemas/Name" }
                    why: { type: [string, "null"] }
                    since: { type: string, format: date-time }
    Allowance:
      description: The allowance as it now stands
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Allowance" }
    Refusal:
      description: A refusal
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }

  schemas:
    Digest: { type: string, pattern: "^[0-9a-f]{64}$" }
    Name: { type: [string, "null"] }

    Problem:
      type: object
      required: [title, status, code, rule, retryable, next, detail, error]
      properties:
        title: { type: string }
        status: { type: integer }
        code: { type: string }
        rule: { $ref: "#/components/schemas/Name" }
        retryable: { type: boolean }
        next: { enum: [wait, ask_user, stop] }
        retry_after: { type: integer, description: "How many seconds the cause will last, if that is known" }
        timeout:
          description: The caller's timeout ended a hold before its rule's did. Both are in seconds.
          type: object
          required: [rule, client]
          properties:
            rule: { type: number }
            client: { type: number }
        detail: { type: string }
        question: { type: string, description: "For `approval_pending`, the question's id. The header Holdshort-Question has it too." }
        sent: { const: true }
        original_sent: { const: true }
        error:
          type: object
          required: [code, message]
          properties:
            code: { type: string }
            message: { type: string }

    Allowance:
      type: object
      required: [name, per, limit, used, left]
      properties:
        name: { type: string }
        per: { enum: [run, session, agent, user] }
        limit: { type: integer }
        used: { type: integer }
        left: { type: integer }
        resets: { type: string, format: date-time, description: When the next charge leaves the window }

    Record:
      description: Its other members depend on `event`. See ledger.md.
      type: object
      required: [seq, time, event]
      additionalProperties: true
      properties:
        seq: { type: integer }
        time: { type: string, format: date-time }
        event: { type: string }

    Summary:
      type: object
      required: [stage, rule, request, agent, user, session, tool, method, host, port, path]
      properties:
        stage: { enum: [request, response, screen] }
        rule: { $ref: "#/components/schemas/Name" }
        run: { $ref: "#/components/schemas/Name" }
        key: { $ref: "#/components/schemas/Name" }
        request: { type: [string, "null"], description: "The digest of the request, or of the window" }
        agent: { $ref: "#/components/schemas/Name" }
        user: { $ref: "#/components/schemas/Name" }
        session: { $ref: "#/components/schemas/Name" }
        tool: { $ref: "#/components/schemas/Name" }
        method: { $ref: "#/components/schemas/Name" }
        host: { $ref: "#/components/schemas/Name" }
        port: { type: [integer, "null"] }
        path: { $ref: "#/components/schemas/Name" }

    Content:
      description: What is being judged. It is a request with its credentials hidden, a tool's arguments, or a window of an answer.
      type: object
      properties:
        query: { type: [object, string] }
        headers: { type: object, additionalProperties: { type: string } }
        body: { description: "The value of a JSON or form body. Other text is given as a string." }
        body_base64: { type: [string, "null"], description: "A body that is not text, or is multipart" }
        label_sources: { type: object, description: "Where the run's labels, and the values that `seen` looked for, came from" }
        args: { description: The arguments of an authorize call or an MCP tool call }
        window: { type: integer }
        text: { type: string }
        before: { type: string }
        last: { type: boolean }
        tool_calls:
          type: array
          items:
            type: object
            required: [id, name, arguments]
            properties:
              id: { type: string }
              name: { type: string }
              namespace: { type: string }
              arguments: {}

    Hold:
      allOf:
        - $ref: "#/components/schemas/Summary"
        - $ref: "#/components/schemas/Content"
      required: [id, run, receipt, caller_waiting, since, expires, waits_for, approvable, truncated]
      properties:
        id: { type: string }
        receipt: { type: string }
        summary: { type: string, description: "What the request would do, in one line" }
        fields: { type: object, additionalProperties: true, description: The values of the rules' `record` }
        caller_waiting: { type: boolean }
        since: { type: string, format: date-time }
        expires: { type: string, format: date-time }
        waits_for:
          type: array
          items:
            type: object
            required: [guardrail, kind]
            properties:
              guardrail: { type: string }
              kind: { enum: [operator, service, key] }
        approvable: { type: array, items: { type: string }, description: The guardrails that still wait for a person's verdict }
        quorums:
          description: Present if the policy names operators. It has a member for each guardrail in `approvable`.
          type: object
          additionalProperties:
            type: object
            required: [quorum, approved_by, may_approve, may_deny]
            properties:
              quorum: { type: integer }
              approved_by: { type: array, items: { type: string }, description: The operators whose approvals count }
              may_approve: { type: boolean, description: Whether the caller may approve }
              may_deny: { type: boolean }
        truncated: { type: boolean, description: "True if the list leaves out the content because it is over 64 KiB" }
