openapi: 3.1.0
info:
  title: Holdshort control API
  version: 0.1.0
  license: { name: Apache-2.0, identifier: Apache-2.0 }
  description: >-
    Where guardrails post clearances and operators decide. Every refusal is a Problem, whose codes
    are in reference.md. A request with another site's `Origin` is refused. Routes that need the
    operator token are served only to an address, to localhost, or to a `--control-host` name.
    Answers may gain members.
servers:
  - url: http://127.0.0.1:7401
security:
  - operator: []

paths:
  /v1/clearances:
    post:
      operationId: postClearance
      summary: Post a guardrail's verdict
      description: It is answered once it is on disk. A token that does not verify gets a 401.
      security: []
      requestBody:
        required: true
        content:
          application/jwt:
            schema: { type: string }
      responses:
        "200":
          description: Recorded, now or before
          content:
            application/json:
              schema:
                type: object
                required: [id, verdict, duplicate]
                properties:
                  id: { $ref: "#/components/schemas/Digest" }
                  verdict: { enum: [allow, deny, start, end] }
                  duplicate: { type: boolean }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/authorize:
    post:
      operationId: authorize
      summary: Ask leave for an action that is not HTTP
      description: It meets the same rules as a request, and waits as one would.
      security: []
      parameters:
        - { name: Holdshort-Timeout, in: header, schema: { type: number }, description: Seconds }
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
          description: It may go ahead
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
      summary: One request's records, with their proofs
      security: []
      parameters:
        - { name: id, in: path, required: true, schema: { type: string }, description: From Holdshort-Receipt }
      responses:
        "200":
          description: The receipt. Keep its bytes, since the proofs are of the records as written.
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
        default: { $ref: "#/components/responses/Refusal" }

  /v1/checkpoint:
    get:
      operationId: getCheckpoint
      summary: The ledger's latest signed checkpoint
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/info:
    get:
      operationId: getInfo
      summary: What an adapter needs to know of the policy
      security: []
      responses:
        "200":
          description: The sidecar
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
                  tunnels: { type: array, items: { type: string }, description: Hosts that are not intercepted }
        default: { $ref: "#/components/responses/Refusal" }

  /healthz:
    get:
      operationId: getHealth
      summary: Whether the process is alive
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Refusal" }

  /readyz:
    get:
      operationId: getReadiness
      summary: Whether it can record, and is not shutting down
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Refusal" }

  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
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
      summary: What is held at this sidecar, and the questions that are still open
      responses:
        "200":
          description: Up to 500, those that wait for a person first, and then the oldest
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
      summary: One hold, whole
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
      summary: As a person, allow exactly this request, once
      parameters: [$ref: "#/components/parameters/Hold"]
      requestBody: { $ref: "#/components/requestBodies/Verdict" }
      responses:
        "200": { $ref: "#/components/responses/Signed" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/holds/{id}/deny:
    post:
      operationId: denyHold
      summary: As a person, deny this request, now and whenever it is sent again
      parameters: [$ref: "#/components/parameters/Hold"]
      requestBody: { $ref: "#/components/requestBodies/Verdict" }
      responses:
        "200": { $ref: "#/components/responses/Signed" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/halts:
    get:
      operationId: listHalts
      summary: The halts in force
      responses:
        "200": { $ref: "#/components/responses/Halts" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/halt:
    post:
      operationId: halt
      summary: Stop one agent, or all
      requestBody: { $ref: "#/components/requestBodies/Order" }
      responses:
        "200": { $ref: "#/components/responses/Halts" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/resume:
    post:
      operationId: resume
      summary: Lift a halt
      requestBody: { $ref: "#/components/requestBodies/Order" }
      responses:
        "200": { $ref: "#/components/responses/Halts" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/policy:
    get:
      operationId: getPolicy
      summary: The policy in force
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
                  serial: { type: [integer, "null"], description: A signed bundle's number }
                  rules: { type: integer }
                  audience: { type: string }
                  guardrails:
                    description: Each guardrail's public keys
                    type: object
                    additionalProperties: { type: array, items: { type: string } }
                  text: { type: string, description: "The file, then those that it includes" }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/records:
    get:
      operationId: listRecords
      summary: Search the ledger, newest first
      description: Each call reads a bounded amount, so a page may be short or empty while `next` is set.
      parameters:
        - { name: run, in: query, schema: { type: string } }
        - { name: session, in: query, schema: { type: string } }
        - { name: trace, in: query, schema: { type: string } }
        - { name: receipt, in: query, schema: { type: string } }
        - { name: event, in: query, schema: { type: string }, description: "Kinds, such as `release,drop`" }
        - { name: agent, in: query, schema: { type: string } }
        - { name: host, in: query, schema: { type: string } }
        - { name: tool, in: query, schema: { type: string } }
        - { name: rule, in: query, schema: { type: string } }
        - { name: code, in: query, schema: { type: string } }
        - { name: since, in: query, schema: { type: string }, description: "A time in UTC, a day, or `15m` for that long ago" }
        - { name: until, in: query, schema: { type: string }, description: As `since` }
        - { name: search, in: query, schema: { type: string }, description: "Text anywhere in the record, in any case" }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 100 } }
        - { name: cursor, in: query, schema: { type: string }, description: The `next` of an earlier page }
        - name: timeline
          in: query
          schema: { type: boolean, default: false }
          description: With one of `run`, `session` and `trace`, oldest first and through sub-runs
      responses:
        "200":
          description: A page. Each record also has `log`, and in a timeline `depth`.
          content:
            application/json:
              schema:
                type: object
                required: [records, next]
                properties:
                  records: { type: array, items: { $ref: "#/components/schemas/Record" } }
                  next: { type: [string, "null"] }
        default: { $ref: "#/components/responses/Refusal" }

  /v1/ledger:
    get:
      operationId: getLedger
      summary: The ledger's state
      responses:
        "200":
          description: One log for each replica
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
      summary: Holdshort asks a guardrail's service, at its `ask` URL
      security: []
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
          description: The verdict
          content:
            application/jwt:
              schema: { type: string }
        "202":
          description: The verdict will be posted to /v1/clearances

  announce:
    post:
      operationId: announce
      summary: Holdshort tells a person's `webhook` of a question. It leaves out `run` and `key`.
      security: []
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
                text: { type: string }
      responses:
        2XX:
          description: Taken. After any other answer it is tried twice more.

components:
  securitySchemes:
    operator:
      type: http
      scheme: bearer
      description: The state folder's operator.token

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
              guardrail: { type: string, description: Needed to approve a hold that waits for several people }
              who: { type: string }
              why: { type: string, description: The caller sees it on a deny }
    Order:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              agent: { type: string, description: Left out for every agent }
              who: { type: string }
              why: { type: string }

  responses:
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
      required: [title, status, code, rule, retryable, detail, error]
      properties:
        title: { type: string }
        status: { type: integer }
        code: { type: string }
        rule: { $ref: "#/components/schemas/Name" }
        retryable: { type: boolean }
        detail: { type: string }
        sent: { const: true }
        original_sent: { const: true }
        error:
          type: object
          required: [code, message]
          properties:
            code: { type: string }
            message: { type: string }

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
      description: A request with its credentials hidden, a tool's arguments, or a window of an answer
      type: object
      properties:
        query: { type: [object, string] }
        headers: { type: object, additionalProperties: { type: string } }
        body: { description: "JSON or a form as its value, and other text as a string" }
        body_base64: { type: [string, "null"], description: "A body that is not text, or is multipart" }
        args: { description: Those of an authorize call or an MCP tool call }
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
              arguments: {}

    Hold:
      allOf:
        - $ref: "#/components/schemas/Summary"
        - $ref: "#/components/schemas/Content"
      required: [id, run, receipt, caller_waiting, since, expires, waits_for, approvable, truncated]
      properties:
        id: { type: string }
        receipt: { type: string }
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
        approvable: { type: array, items: { type: string }, description: The people who have yet to answer }
        truncated: { type: boolean, description: "It is over 64 KiB, so the list leaves out its content" }
