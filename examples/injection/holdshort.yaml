version: 1
guardrails:
  injection:
    check:
      preset: text-embeddings-inference
      url: http://127.0.0.1:8080/predict
      options: { label: INJECTION }
rules:
  - name: reviews
    match: { host: 127.0.0.1, method: GET, path: /reviews/* }
    action: allow
    screen: { require: [injection], format: text }
