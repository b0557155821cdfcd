# Each preset gives defaults for the keys of `check`. The manual's page on checks lists them.
#
# An option whose value is null has no default, so the policy must set it.
# A verdict is looked up in a map wherever the API has more than two, so that a value which is not
# known here is a failure, and neither an allow nor a lasting deny.

openai-moderation:
  url: https://api.openai.com/v1/moderations
  env: OPENAI_API_KEY
  options: { model: omni-moderation-latest }
  max_chars: 10000
  send: '{"model": options.model, "input": text}'
  allow_if: '!reply.results[0].flagged && reply.results.all(result, !result.flagged)'

chat-judge:
  options:
    model: null
    prompt: ""
    verdicts:
      safe: true
      unsafe: false
      "safety: safe": true
      "safety: unsafe": false
      "safety: controversial": false
  # Local model servers silently drop what does not fit their context, often 2,048 tokens.
  max_chars: 4000
  send: >-
    {"model": options.model, "temperature": 0,
     "messages": [{"role": "system", "content": options.prompt}, {"role": "user", "content": text}]
                 .filter(message, message.content != "")}
  allow_if: >-
    options.verdicts[reply.choices[0].message.content.trim().split("\n")[0].trim().lowerAscii()]

text-embeddings-inference:
  options: { label: null, threshold: 0.5 }
  # Most classifiers take 512 tokens. Without truncation, a part that has more is an error.
  max_chars: 1000
  send: '{"inputs": text, "truncate": false}'
  allow_if: reply.filter(prediction, prediction.label == options.label)[0].score < options.threshold

nemo-guardrails:
  options: { config_id: null }
  max_chars: 10000
  # The server judges only the last user or assistant message, and passes any other role unread.
  # With `rail_types`, it is also an error if the configuration has no rails of that type.
  send: >-
    {"model": "",
     "messages": [{"role": direction == "output" ? "assistant" : "user", "content": text}],
     "guardrails": {"config_id": options.config_id, "rail_types": [direction]}}
  allow_if: '{"passed": true, "modified": false, "blocked": false}[reply.status]'

opa:
  send: >-
    {"input": {"text": text, "direction": direction, "method": method, "host": host, "path": path,
               "query": query, "body": body, "tool": tool, "args": args, "agent": agent,
               "user": user}}
  # An undefined rule gives no `result`, which is a failure.
  allow_if: reply.result

presidio:
  options: { language: en, threshold: 0.5, entities: [] }
  max_chars: 100000
  send: >-
    {"text": text, "language": options.language, "score_threshold": options.threshold,
     "entities": options.entities}
  allow_if: size(reply + []) == 0   # Anything but a list is a failure.

azure-prompt-shields:
  header: Ocp-Apim-Subscription-Key
  max_chars: 10000
  # Only documents are searched for indirect attacks.
  send: >-
    {"userPrompt": text,
     "documents": messages.exists(message, message.role == "tool") ? [text] : []}
  allow_if: >-
    !reply.userPromptAnalysis.attackDetected
    && reply.documentsAnalysis.all(document, !document.attackDetected)

lakera:
  url: https://api.lakera.ai/v2/guard
  env: LAKERA_GUARD_API_KEY
  options: { project_id: "" }
  max_chars: 10000
  # Lakera judges only the last exchange, and trusts system messages, so the text is one message.
  send: >-
    [[{"role": direction == "output" ? "assistant" : "user", "content": text}]].map(turn,
      options.project_id == "" ? {"messages": turn}
                               : {"messages": turn, "project_id": options.project_id})[0]
  allow_if: '!reply.flagged'

bedrock-guardrails:
  max_chars: 25000
  send: >-
    {"source": direction == "output" ? "OUTPUT" : "INPUT", "content": [{"text": {"text": text}}]}
  allow_if: '{"NONE": true, "GUARDRAIL_INTERVENED": false}[reply.action]'

authzen:
  send: >-
    {"subject": user != null ? {"type": "user", "id": user}
                             : {"type": "agent", "id": agent != null ? agent : "anonymous"},
     "action": {"name": tool != null ? "call" : method},
     "resource": tool != null
       ? {"type": "tool", "id": tool, "properties": {"args": args}}
       : {"type": "route", "id": path, "properties": {"host": host, "query": query, "body": body}},
     "context": {"agent": agent}}
  allow_if: reply.decision

litellm:
  header: x-api-key
  max_chars: 10000
  send: >-
    {"input_type": direction == "output" ? "response" : "request", "texts": [text],
     "request_data": {}}
  allow_if: '{"NONE": true, "BLOCKED": false, "GUARDRAIL_INTERVENED": false}[reply.action]'
