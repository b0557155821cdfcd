"""The sandbox hides the secrets of OAuth clients and AWS keys, as it does fixed ones."""

RULES = """
    - name: crm
      match: { host: api.test }
      action: allow
      inject:
        oauth:
          token_url: https://api.test/token
          client_id: agent
          client_secret: { file: crm.secret }
    - name: uploads
      match: { host: other.test }
      action: allow
      inject:
        aws:
          region: eu-west-1
          service: s3
          access_key_id: { env: AWS_ACCESS_KEY_ID }
          secret_access_key: { file: aws.secret }
          session_token: { env: THE_SESSION }
"""
LOOK = ["sh", "-c", "cat crm.secret aws.secret notes /proc/[0-9]*/environ; env"]


def test_the_command_finds_no_secret_and_has_a_placeholder(account):
    account.write_policy(RULES)
    for name in "crm.secret", "aws.secret":
        account.write(name, f"true-{name}")
    account.write("notes", "readable-notes")
    account.env |= {"AWS_ACCESS_KEY_ID": "true-id", "THE_SESSION": "true-session"}

    found = account.run(*LOOK).stdout

    assert "true-" not in found and "readable-notes" in found
    assert "AWS_SECRET_ACCESS_KEY=holdshort-placeholder" in found
