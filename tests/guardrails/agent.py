"""An ordinary agent, which knows nothing of Holdshort. It prints what became of each prompt."""

import sys

import openai

client = openai.OpenAI()
for prompt in sys.argv[1:]:
    try:
        print(client.responses.create(model="m", input=prompt).output_text)
    except openai.PermissionDeniedError as error:
        print(error.code)
