"""The sidecar signs for AWS as it releases a request, so the agent holds no key."""

import hashlib
import io
import json
import random
import re
import sys
import time
from urllib.parse import quote

import pytest
from botocore.auth import S3SigV4Auth, SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from botocore.exceptions import ClientError

from credentials.s3 import KEY_ID, SECRET_KEY, client
from harness import background, eventually, new_id, policy
from manual.pages import blocks
from traffic.wrapped import Wrapped

SESSION_TOKEN = "the-true-session-token"
KEY = {"AWS_ACCESS_KEY_ID": KEY_ID, "AWS_SECRET_ACCESS_KEY": SECRET_KEY}
HOLD = {"action": "hold", "require": ["input"], "timeout": "120s"}


def signing(service="s3", rule=None, more=(), **aws):
    aws = {
        "region": "eu-west-1",
        "service": service,
        "access_key_id": {"env": "AWS_ACCESS_KEY_ID"},
        "secret_access_key": {"env": "AWS_SECRET_ACCESS_KEY"},
    } | aws
    usual = {"name": "aws", "match": {"host": ["127.0.0.1", "localhost"]}, "action": "allow"}
    inject = {"aws": aws, "plain_http": True}
    return policy(f"- {json.dumps(usual | {'inject': inject} | (rule or {}))}", *more)


@pytest.fixture
def serve(start_sidecar, authority):
    def start(text=None, *flags, **env):
        flags = ["--upstream-ca", authority.cert_file, "--log-level", "trace", *flags]
        return start_sidecar(text or signing(), *flags, env=KEY | env)

    return start


def agent(sidecar, url, service="s3", run="the-run", **options):
    proxy = sidecar.proxy_url.replace("//", f"//{run}:x@")
    return client(service, url, sidecar.ca_file, proxy=proxy, **options)


def error_code(call, **arguments):
    with pytest.raises(ClientError) as raised:
        call(**arguments)
    return raised.value.response["Error"]["Code"]


def is_signed(sent, service, token=None):
    """Whether botocore, given the true key, finds the signature that the origin got."""
    pattern = r"AWS4-HMAC-SHA256 Credential=(\S+), SignedHeaders=(\S+), Signature=(\w+)"
    (header,) = sent.headers.get_list("authorization")
    scope, names, signature = re.fullmatch(pattern, header).groups()
    headers = {name: ",".join(sent.headers.get_list(name)) for name in names.split(";")}
    request = AWSRequest(sent.method, f"http://any{sent.target}", headers, sent.body)
    request.context["timestamp"] = sent.headers["x-amz-date"]
    kind = S3SigV4Auth if service == "s3" else SigV4Auth
    signer = kind(Credentials(KEY_ID, SECRET_KEY), service, "eu-west-1")
    text = signer.string_to_sign(request, signer.canonical_request(request))
    required = {name for name in sent.headers if name.startswith("x-amz-")} | {"host"}
    return (
        (scope, signature) == (signer.scope(request), signer.signature(text, request))
        and required <= headers.keys()
        and sent.headers.get_list("x-amz-security-token") == ([token] if token else [])
    )


def test_boto3_without_a_true_key_writes_to_a_server_that_checks_signatures(
    s3, serve, authority, guardrail, tmp_path, subtests
):
    """These share one test, so that the server starts once however tests are spread."""
    sidecar = serve(None, "--max-body", "1MiB")
    wrong_key = serve(AWS_SECRET_ACCESS_KEY="not-the-secret")
    holding = serve(signing(rule=HOLD))
    large = random.Random(1).randbytes(9 << 20)

    for scheme, url in s3.urls.items():
        boto = agent(sidecar, url)

        with subtests.test(f"{scheme}: the server refuses the placeholder and a wrong secret"):
            put = {"Bucket": "bucket", "Key": "refused", "Body": b"x"}
            alone = client("s3", url, authority.cert_file)
            assert error_code(alone.put_object, **put) == "InvalidAccessKeyId"
            assert error_code(agent(wrong_key, url).put_object, **put) == "SignatureDoesNotMatch"
            assert s3.read("refused") is None

        for name in ["plain.txt", "a b+c%25&d=?#é☃*'()!~:@,;$.txt", "a//b", "x/./y", "dot."]:
            with subtests.test(f"{scheme}: the key {name}"):
                where = {"Bucket": "bucket", "Key": f"{scheme}/{name}"}
                boto.put_object(**where, Body=name.encode(), Metadata={"note": "two  spaces"})
                assert s3.read(where["Key"]) == name.encode()
                assert (
                    boto.get_object(**where, Range="bytes=1-")["Body"].read() == name.encode()[1:]
                )

        with subtests.test(f"{scheme}: listing, copying, deleting and an empty object"):
            folder = f"{scheme} é+&=/"
            boto.put_object(Bucket="bucket", Key=folder + "one")
            source = {"Bucket": "bucket", "Key": f"{scheme}/plain.txt"}
            boto.copy_object(Bucket="bucket", Key=folder + "two", CopySource=source)
            boto.delete_objects(Bucket="bucket", Delete={"Objects": [{"Key": folder + "one"}]})
            listed = boto.list_objects_v2(Bucket="bucket", Prefix=folder)["Contents"]
            assert [(it["Key"], it["Size"]) for it in listed] == [(folder + "two", 9)]

        with subtests.test(f"{scheme}: bodies over --max-body stream, whole and in parts"):
            boto.put_object(Bucket="bucket", Key=f"{scheme}/whole", Body=large[: 2 << 20])
            boto.upload_fileobj(io.BytesIO(large), "bucket", f"{scheme}/parts")
            assert s3.read(f"{scheme}/whole") == large[: 2 << 20]
            assert s3.read(f"{scheme}/parts") == large
            assert boto.head_object(Bucket="bucket", Key=f"{scheme}/parts")["ETag"].endswith('-2"')

        with subtests.test(f"{scheme}: a held upload waits for its clearance"):
            run = new_id()
            put = agent(holding, url, run=run).put_object
            upload = background(put, Bucket="bucket", Key=run, Body=large[:200_000])
            holding.wait_for_record("hold", run=run)
            assert s3.read(run) is None
            holding.clear(guardrail.allow(run))
            upload.result()
            assert s3.read(run) == large[:200_000]

        with subtests.test(f"{scheme}: a client that signs nothing, and escapes little"):
            for body in b"small", large[: 2 << 20]:
                assert sidecar.request("PUT", f"{url}/bucket/a:b(1),c@d", body).status == 200
                assert s3.read("a:b(1),c@d") == body

    with subtests.test("under `run`, boto3 needs no set-up and never sees the key"):
        script = (
            "import boto3, os, sys\n"
            "s3 = boto3.client('s3', 'eu-west-1', endpoint_url=sys.argv[1])\n"
            "s3.put_object(Bucket='bucket', Key='environment', Body=repr(os.environ))"
        )
        flags = ["--upstream-ca", authority.cert_file]
        wrapped = Wrapped(sidecar.policy_file, tmp_path / "run-state", flags, KEY)
        try:
            wrapped.start(sys.executable, "-c", script, s3.urls["https"]).finish()
        finally:
            wrapped.close()
        environment = s3.read("environment").decode()
        assert "'AWS_SECRET_ACCESS_KEY': 'holdshort-placeholder'" in environment
        assert SECRET_KEY not in environment and KEY_ID not in environment

    sidecar.stop()
    state = sidecar.stored_bytes()
    assert SECRET_KEY.encode() not in state + sidecar.log_text.encode()


def test_boto3s_trailing_checksum_arrives_as_it_was_sent(serve, tls_origin):
    tls_origin.handler = lambda exchange: exchange.respond(200)

    agent(serve(), tls_origin.url("")).put_object(Bucket="bucket", Key="k", Body=b"hello")

    (sent,) = tls_origin.requests
    assert sent.headers["x-amz-content-sha256"] == "STREAMING-UNSIGNED-PAYLOAD-TRAILER"
    assert sent.headers["content-encoding"] == "aws-chunked"
    assert sent.body == b"5\r\nhello\r\n0\r\nx-amz-checksum-crc32:NhCmhg==\r\n\r\n"
    assert is_signed(sent, "s3")


def test_other_services_get_the_bodys_hash_and_the_true_session_token(serve, tls_origin, tmp_path):
    (tmp_path / "token").write_bytes(f"\ufeff{SESSION_TOKEN}\r\n".encode())
    sidecar = serve(signing("Lambda", region="EU-West-1", session_token={"file": "token"}))
    boto = agent(sidecar, tls_origin.url(""), "lambda", key=("dummy-id", "dummy", "dummy-token"))

    # The name is escaped in the path, and so twice in the signature. The second body would stream.
    for payload in b"{}", bytes(300_000):
        boto.invoke(FunctionName="arn:aws:lambda:f:1", Qualifier="$LATEST", Payload=payload)

    assert [is_signed(it, "lambda", SESSION_TOKEN) for it in tls_origin.requests] == [True, True]
    assert not is_signed(tls_origin.requests[0], "sqs", SESSION_TOKEN)
    assert b"dummy" not in tls_origin.received


def test_the_callers_session_token_is_removed_when_the_sidecar_has_none(serve, origin):
    headers = {"X-Amz-Security-Token": "dummy", "Authorization": "AWS4-HMAC-SHA256 dummy"}

    serve().request("GET", origin.url("/bucket/key"), headers=headers)

    assert is_signed(origin.requests[0], "s3") and b"dummy" not in origin.received


def test_a_held_request_is_signed_at_its_release_with_the_key_then_in_force(
    serve, origin, guardrail, run, tmp_path
):
    (tmp_path / "secret").write_text("an-older-secret")
    sidecar = serve(signing(rule=HOLD, secret_access_key={"file": "secret"}))
    stale = {"X-Amz-Date": "20200101T000000Z"}
    held = sidecar.hold("PUT", origin.url("/bucket/key"), b"text", run=run, headers=stale)

    def now():
        # With no argument, gmtime reads a coarse clock that lags behind the sidecar's.
        return time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(time.time()))

    arrived = now()
    (tmp_path / "secret").write_text(SECRET_KEY)
    sidecar.wait_for_log("policy reloaded")
    eventually(lambda: now() > arrived)
    sidecar.clear(guardrail.allow(run))

    assert held.response().result == (200, "released")
    (sent,) = origin.requests
    assert arrived < sent.headers["x-amz-date"] <= now()
    assert sent.headers["x-amz-content-sha256"] == hashlib.sha256(b"text").hexdigest()
    assert is_signed(sent, "s3")


def test_what_cannot_be_signed_is_refused_before_anyone_is_asked(serve, origin, guardrail, run):
    sidecar = serve(signing(rule=HOLD))
    cases = [
        ("/b/k", {"X-Amz-Content-SHA256": "STREAMING-AWS4-HMAC-SHA256-PAYLOAD"}, "Each chunk"),
        ("/b/k", {"X-Amz-Content-SHA256": "nonsense"}, "must be one hash"),
        ("/b/k", [("X-Amz-Content-SHA256", "UNSIGNED-PAYLOAD")] * 2, "must be one hash"),
        ("/b/k", {"X-Amz-Content-SHA256": hashlib.sha256(b"y").hexdigest()}, "not the hash"),
        ("/b/k?X-Amz-%43opy-Source=other/k", {}, "as a header"),
        ("/b/k", {"X-Forwarded-Host": "other.s3.test"}, "X-Forwarded-Host"),
        ("/b/k", {"X-Forwarded-Prefix": "/other"}, "X-Forwarded-Prefix"),
        ("/b/k", {"X-Amz-Region-Set": "*"}, "Version 4A"),
        ("/b/k", {"X-Amz-S3session-Token": "t"}, "S3 Express"),
        ("/b/k?X-Amz-Signature=00", {}, "presigned"),
        ("/b/k?AWSAccessKeyId=a&Signature=b", {}, "presigned"),
        ("/b/a+b", {}, "%2B"),
        ("/b/k?" + "!" * 30_000, {}, "16 KiB"),
    ]

    for path, headers, why in cases:
        answer = sidecar.request("PUT", origin.url(path), b"x", run=run, headers=headers)
        assert (answer.status, answer.code) == (400, "cannot_sign") and why in answer.detail

    assert origin.connections == 0 and not sidecar.records("hold")
    assert len(sidecar.records("drop", code="cannot_sign", rule="aws")) == len(cases)
    sidecar.clear(guardrail.allow(run))
    assert sidecar.request("PUT", origin.url("/b/k"), b"x", run=run).status == 200


def test_the_manuals_rule_stops_a_copy_from_elsewhere(serve, origin):
    (rule,) = [it for it in blocks("docs/traffic.md", "yaml") if "no-copies" in it]
    rule = rule.replace("reports.s3.eu-west-1.amazonaws.com", "127.0.0.1")
    sidecar, url = serve(signing(more=[rule])), origin.url("/reports/key")

    for header in "X-Amz-Copy-Source", "X-Amz-Rename-Source":
        assert sidecar.request("PUT", url, headers={header: "payroll/key"}).code == "policy_denied"
    assert sidecar.request("PUT", url + "?x-amz-copy-source=payroll/key").code == "cannot_sign"

    assert origin.connections == 0
    assert sidecar.request("PUT", url).status == 200


def test_no_url_stops_the_signer(serve, origin):
    sidecar = serve(signing("execute-api"))
    every_letter = quote("".join(map(chr, range(256))), safe="")
    every_byte = quote(bytes(range(256)), safe="")
    awkward = [
        "?" + "!&" * 8000,
        "?" + "%ff" * 5400,
        f"?{every_byte}",
        "?",
        "?=&&=",
        "%",
        "a/../..",
    ]

    assert sidecar.request("GET", origin.url(f"/a%20b?b={every_letter}&a=")).status == 200
    assert is_signed(origin.requests[0], "execute-api")
    for path in awkward:
        assert sidecar.request("GET", origin.url(f"/{path}")).status == 200


def test_a_body_that_must_be_hashed_is_limited_by_max_body(serve, origin):
    sidecar = serve(signing("sqs"), "--max-body", "100KiB")

    assert sidecar.request("PUT", origin.url(), bytes(110_000)).code == "body_too_large"
    assert origin.connections == 0
    assert sidecar.request("PUT", origin.url(), bytes(90_000)).status == 200
    assert is_signed(origin.requests[0], "sqs")
