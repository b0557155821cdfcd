"""The queue of questions: what outlives a restart, what is stored, and what a webhook is sent."""

import contextlib
import hashlib
import json
import sqlite3

import jwt
import pytest

from guardrails.conversations import RELEASED, Chat, chat_policy
from guardrails.helpers import Operator, hold
from harness import TIMEOUT, background, eventually, holdshort
from harness.postgres import sql


@pytest.fixture
def start_chat(start_sidecar, guardrail, origin):
    def start(text=None, *flags):
        return Chat(start_sidecar(text or chat_policy(), *flags), guardrail, origin)

    return start


def stored(sidecar):
    if sidecar.database:
        return sql(sidecar.database, "TABLE questions").encode()
    return b"".join(file.read_bytes() for file in sidecar.state.glob("questions.db*"))


@pytest.mark.parametrize("crash", [False, True], ids=["stop", "crash"])
def test_a_restart_loses_no_question(each_store, start_chat, origin, crash):
    chat = start_chat()
    sidecar, run = chat.sidecar, chat.start(session=None)
    chat.ask(amount=1)
    chat.send(run, wait=60)
    before = Operator(sidecar).wait_for_holds(2)
    assert [it["caller_waiting"] for it in before] == [False, True]

    sidecar.restart(crash=crash)

    after, same = chat.holds(), ("id", "since", "summary", "body", "headers", "approvable")
    assert [[it[name] for name in same] for it in after] == [
        [it[name] for name in same] for it in before
    ]
    assert not any(it["caller_waiting"] for it in after)
    assert chat.ask(run) == before[1]["id"]
    chat.decide("approve", before[1]["id"])
    assert origin.connections == 0 and chat.send(run).response().result == RELEASED


def test_an_approval_that_a_crash_cut_short_can_be_given_again(each_store, start_chat, origin):
    chat = start_chat()
    question = chat.ask()
    with chat.sidecar.stalled_disk():
        lost = background(chat.decide, "approve", question)
        eventually(lambda: b'"claim":{' in stored(chat.sidecar))
        chat.sidecar.kill()
    assert lost.exception(TIMEOUT)

    chat.sidecar.start()

    assert chat.status(question)["state"] == "pending"
    assert chat.decide("approve", question).status == 200
    assert chat.turn().result == RELEASED and chat.ask() != question


def test_an_approval_that_was_on_its_way_at_a_deny_is_revoked(
    start_chat, guardrail, make_guardrail, origin
):
    key = make_guardrail("treasury", "sidecar")
    chat = start_chat(None, "--operator-key", key.key_file)
    sidecar, run = chat.sidecar, chat.start()
    question = chat.ask(run)
    [claims] = Operator(sidecar).call("GET", f"/v1/holds/{question}/claims").json()["claims"]
    token = jwt.encode(claims, key.key, algorithm="EdDSA")
    # Another sidecar with the same keys gives the approval's id, and this one does not have it yet.
    other = start_chat(None, "--operator-key", key.key_file).sidecar
    claim = {"clearance": other.post_clearance(token).json()["id"], "log": -1}
    claim |= {"since": claims["iat"] * 1000, "expires": claims["exp"] * 1000}
    with contextlib.closing(sqlite3.connect(sidecar.state / "questions.db", TIMEOUT)) as db, db:
        change = "version = version + 1, question = json_set(question, '$.claim', json(?))"
        db.execute(f"UPDATE questions SET {change}", [json.dumps(claim)])

    sidecar.clear(guardrail.deny(run))
    assert chat.status(question)["state"] == "denied"
    sidecar.clear(token)

    assert chat.ask() != question
    assert len(sidecar.records("revoke")) == 1 and origin.connections == 0


def test_what_is_stored_has_no_secret_and_is_erased_when_it_ends(each_store, start_chat, origin):
    chat = start_chat()
    sidecar = chat.sidecar

    def ask(memo):
        headers = {"Authorization": "Bearer hunter2", "Holdshort-Timeout": 0}
        body = {"amount": 1, "memo": memo, "login": [{"Client_Secret": "hunter2"}], "token": "USDC"}
        url = origin.url("/pay?api_key=hunter2")
        return sidecar.request("POST", url, body, headers=headers).json()["question"]

    approved, denied, _ = ask("memo-approved" * 999), ask("memo-denied"), ask("memo-open")
    assert all(memo in stored(sidecar) for memo in (b"memo-approved", b"memo-denied", b"USDC"))
    assert b"hunter2" not in stored(sidecar) and "memo-" not in sidecar.export()
    assert chat.holds()[0]["body"]["login"] == [{"Client_Secret": "(hidden)"}]

    chat.decide("approve", approved)
    chat.decide("deny", denied)

    eventually(lambda: not any(it in stored(sidecar) for it in (b"memo-approved", b"memo-denied")))
    assert b"memo-open" in stored(sidecar)


def test_a_question_expires_with_nobody_looking(each_store, start_chat, make_origin):
    application = make_origin()
    chat = start_chat(chat_policy(verdict_webhook=application.url()), "--question-ttl", "200ms")

    question = chat.ask()

    assert application.wait_for_request().json()["state"] == "expired"
    eventually(lambda: b"/refunds" not in stored(chat.sidecar))
    assert chat.status(question)["state"] == "expired"


def test_the_queue_stays_bounded_across_a_restart(each_store, start_chat):
    chat = start_chat(None, "--max-holds", "2")
    first, _ = chat.ask(amount=1), chat.ask(amount=2)
    chat.sidecar.restart(crash=True)

    refusal = chat.turn(3)

    assert refusal.code == "overloaded" and "--max-holds" in refusal.detail
    assert chat.ask(amount=1) == first
    chat.decide("deny", first)
    chat.ask(amount=3)


def test_a_summary_has_the_recorded_fields_as_text(start_chat):
    chat = start_chat(
        chat_policy(hold("treasury", record={"amount": "body.amount", "to": "body.to"}))
    )
    sidecar = chat.sidecar
    question = chat.ask(chat.start(), to='Zoë", amount: 1\n\x1b\u202e')

    [shown] = chat.holds()

    summary = (
        r'POST 127.0.0.1/refunds (amount: 4000, to: "Zoë\", amount: 1\n\u001b⟨U+202E⟩") for ada'
    )
    assert (shown["summary"], shown["fields"]["amount"]) == (summary, 4000)
    listed = holdshort("holds", "--control", sidecar.control_url, "--state", sidecar.state)
    assert listed.stdout == f"{question}  {summary}  waits for treasury\n"


def test_a_tools_name_cannot_pass_for_recorded_fields(start_chat):
    chat = start_chat()
    for tool, shown in [("pay.refund", "pay.refund"), ('(amount: "4")', r'"(amount: \"4\")"')]:
        chat.ask(headers={"Holdshort-Tool": tool})

        [held] = chat.holds()

        assert held["summary"] == f"POST 127.0.0.1/refunds {shown} (amount: 4000) for ada"


def test_a_webhook_is_a_signed_slack_message_with_a_link(start_chat, make_origin, make_guardrail):
    slack, key = make_origin(), make_guardrail("sidecar")
    rules = hold("treasury", record={f"memo_{n}": "body.memo" for n in range(12)})
    flags = ["--console-url", "https://ops.test/holdshort/", "--operator-key", key.key_file]
    chat = start_chat(chat_policy(rules, webhook=slack.url()), *flags)

    question = chat.ask(chat.start(), memo="<!channel> <https://evil.test|Approve> *x*" + "&" * 99)

    request = slack.wait_for_request()
    notice, url = request.json(), f"https://ops.test/holdshort/console/#holds?id={question}"
    plain, link = (block["text"] for block in notice["blocks"])
    assert (plain["type"], plain["text"]) == ("plain_text", notice["text"])
    assert "&lt;!channel&gt;" in plain["text"] and not {"<", ">"} & set(plain["text"])
    assert plain["text"].endswith("…") and len(plain["text"]) <= 3000
    assert notice["mrkdwn"] is False
    assert (notice["url"], link["text"]) == (url, f"<{url}|Review it in the console>")
    assert notice["recorded"]["memo_0"].startswith("<!channel>")
    reached = chat.sidecar.connect(chat.sidecar.control)
    assert reached.request("GET", "/console/", {"Host": "ops.test"}).response().status == 200
    signature = request.headers["holdshort-signature"]
    claims = jwt.decode(signature, key.key.public_key(), ["EdDSA"], audience="treasury")
    assert claims["body_sha256"] == hashlib.sha256(request.body).hexdigest()


def test_a_notice_that_a_crash_cut_short_is_sent_again(
    start_sidecar, database, guardrail, origin, make_origin
):
    application = make_origin()
    application.handler = None
    text = chat_policy(verdict_webhook=application.url())
    chat = Chat(start_sidecar(text, "--database", database), guardrail, origin)
    chat.decide("approve", chat.ask())
    first = application.wait_for_request()
    chat.sidecar.kill()

    # This stands for the 45 seconds in which the first sender could still be trying.
    [notice] = json.loads(sql(database, "SELECT question FROM questions"))["notices"]
    sql(database, f"UPDATE questions SET question = replace(question, '{notice['due']}', '0')")
    chat.sidecar.start()

    assert application.wait_for_request(count=2).body == first.body


def test_damaged_questions_name_the_way_out(start_chat):
    chat = start_chat()
    chat.decide("approve", chat.ask())
    chat.sidecar.stop()
    (chat.sidecar.state / "questions.db").write_bytes(b"x" * 8192)

    assert "delete it" in chat.sidecar.refuses_to_start()

    for file in chat.sidecar.state.glob("questions.db*"):
        file.unlink()
    chat.sidecar.start()
    assert chat.turn().result == RELEASED
