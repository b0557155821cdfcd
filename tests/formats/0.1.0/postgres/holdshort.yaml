version: 1
budgets: [{"name": "spent", "match": {"host": "pay.example.com"}, "per": "run", "sum": "body.amount", "limit": 100}]
guardrails: {"input": {"keys": ["input.pub.pem"]}}
rules:
- name: payments
  match: { host: pay.example.com, method: POST }
  action: hold
  require: [input]
