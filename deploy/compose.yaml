# An agent whose only way out is Holdshort. `docker compose up` shows one run released and one
# dropped. docs/deploying.md says how to put your own agent in place of the sample.

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-sample: &sample
  <<: *confined
  build: sample
  init: true

services:
  holdshort:
    <<: *confined
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      HOLDSHORT_LISTEN: 0.0.0.0:7400
      HOLDSHORT_CONTROL: 0.0.0.0:7401
      HOLDSHORT_UPSTREAM_CA: /public/comms.pem
    networks: [inside, outside]
    # It is on both networks, and must not route packets between them.
    sysctls:
      net.ipv4.ip_forward: 0
    volumes:
      - state:/var/lib/holdshort
      # The folder is mounted, because a mounted file would miss an editor's changes.
      - ./sample/policy:/etc/holdshort:ro
      - public:/public:ro
    depends_on:
      keys: { condition: service_completed_successfully }
    restart: unless-stopped
    # This must be longer than --drain-timeout.
    stop_grace_period: 30s

  # Copies the CA's certificate, and nothing else of the state, to where the agent can read it.
  ca:
    <<: *sample
    command: [cp, /state/ca.pem, /ca/ca.pem]
    user: "7400:7400"
    network_mode: none
    volumes:
      - state:/state:ro
      - ca:/ca
    depends_on:
      holdshort: { condition: service_healthy }

  agent:
    <<: *sample
    command: [python, agent.py]
    environment:
      HTTP_PROXY: http://holdshort:7400
      HTTPS_PROXY: http://holdshort:7400
      http_proxy: http://holdshort:7400
      https_proxy: http://holdshort:7400
      NO_PROXY: guardrail
      no_proxy: guardrail
      SSL_CERT_FILE: /ca/ca.pem
    networks: [inside]
    # Container names still resolve, but no other DNS query leaves, on any Docker version.
    dns: [127.0.0.1]
    volumes:
      - ca:/ca:ro
    depends_on:
      ca: { condition: service_completed_successfully }
      comms: { condition: service_healthy }
      guardrail: { condition: service_healthy }

  # Holds the only copy of the signing key, so the agent cannot clear itself.
  guardrail:
    <<: *sample
    command: [python, guardrail.py]
    networks: [inside]
    dns: [127.0.0.1]
    volumes:
      - guardrail-key:/guardrail:ro
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8000))"]
      interval: 2s
      start_period: 60s
    depends_on:
      keys: { condition: service_completed_successfully }

  # The service that the agent's tool calls.
  comms:
    <<: *sample
    command: [python, comms.py]
    networks: [outside]
    volumes:
      - comms-data:/comms
      - public:/public:ro
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8443))"]
      interval: 2s
      start_period: 60s
    depends_on:
      keys: { condition: service_completed_successfully }

  # Makes the guardrail's key and the service's certificate on the first start.
  keys:
    <<: *sample
    command: [python, keys.py]
    network_mode: none
    volumes:
      - guardrail-key:/guardrail
      - comms-data:/comms
      - public:/public

networks:
  inside:
    internal: true
    driver_opts:
      # Otherwise the host has an address here, and the agent could call the host's services.
      com.docker.network.bridge.inhibit_ipv4: "true"
  outside: {}

volumes:
  ca: {}
  comms-data: {}
  guardrail-key: {}
  public: {}
  state: {}
