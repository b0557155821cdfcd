"""Promise 6: no spelling slips past a deny or a hold, and each works where no rule cares."""

import gzip
import zlib

import pytest
import zstandard

from harness import policy

RULES = """
    - {{ name: all, match: {{ host: [shop.test, free.test] }}, action: allow }}
    - {{ name: path, match: {{ host: shop.test, path: /admin/users }}, {action} }}
    - {{ name: method, match: {{ host: shop.test, method: DELETE }}, {action} }}
    - name: body
      match: {{ host: shop.test, path: /refunds }}
      when: has(body.amount) && body.amount > 100 || has(body.to) && body.to == "eve"
      {action_lines}
"""
JSON = {"Content-Type": "application/json"}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
MULTIPART = {"Content-Type": "multipart/form-data; boundary=XX"}
LARGE = b'{"amount": 500}'


def multipart(*parts):
    pieces = [
        f"--XX\r\nContent-Disposition: form-data; {head}\r\n\r\n{text}\r\n" for head, text in parts
    ]
    return ("".join(pieces) + "--XX--\r\n").encode()


PATHS = [
    "/admin/users",
    "/admin/users?page=1",
    "/admin/users/",
    "/ADMIN/Users",
    "/admin/u%C5%BFers",
    "//admin///users",
    "/./admin/./users/.",
    "/public/../admin/users",
    "/public/%2e%2E/admin/users",
    "/public/%252e%252e/admin/users",
    "/public/..;/admin/users",
    "/%61dmin/%75sers",
    "/admin%2Fusers",
    "/admin%5cusers",
    "/admin;v=1/users;jsessionid=1",
    "/admin/users%00",
    "/admin/users%20",
    "/admin/users%3Fx",
    "/admin/users.",
    "/admin/users.json",
]

# Each is a method, a path, a body and headers.
OVERRIDES = [
    ("GET", "/public", None, {"X-Original-URL": "/admin/users"}),
    ("GET", "/public", None, {"X-Rewrite-URL": "/admin/users?a=b"}),
    ("delete", "/things", None, {}),
    ("POST", "/things", None, {"X-HTTP-Method-Override": "delete"}),
    ("POST", "/things", None, {"X_HTTP_Method_Override": "DELETE"}),
    ("POST", "/things", None, {"X-HTTP-Method": "PUT, DELETE"}),
    ("GET", "/things", None, {"X-Method-Override": "DELETE"}),
    ("POST", "/things?_method=DELETE", None, {}),
    ("POST", "/things?a=1;%5Fmethod=delete", None, {}),
    ("POST", "/things", b"a=1&_method=delete", FORM),
    ("POST", "/things", gzip.compress(b"_method=delete"), FORM | {"Content-Encoding": "gzip"}),
    ("POST", "/things", multipart(('name="_method"', "DELETE")), MULTIPART),
]

# These have one strictest reading, so the rule acts on them.
READABLE = [
    (LARGE, JSON),
    (b'{"\\u0061mount": 5e2}', JSON),
    (b"\xef\xbb\xbf" + LARGE, JSON),
    (LARGE, {}),
    (LARGE, FORM),
    (LARGE, {"Content-Type": "text/plain"}),
    (LARGE, {"Content-Type": "APPLICATION/vnd.api+JSON; charset=UTF-8"}),
    (b'{"note": "&amount=500&"}', FORM),
    (gzip.compress(LARGE), JSON | {"Content-Encoding": "gzip"}),
    (gzip.compress(LARGE[:5]) + gzip.compress(LARGE[5:]), JSON | {"Content-Encoding": "GZIP"}),
    (zlib.compress(LARGE), JSON | {"Content-Encoding": "deflate"}),
    (zstandard.compress(gzip.compress(LARGE)), JSON | {"Content-Encoding": "gzip, zstd"}),
    (b"%61mount=500", FORM),
    (b"amount=500", {}),
    (b"note=x;amount=500", FORM),
    (multipart(('name="amount"', "500")), MULTIPART),
    (multipart(('name="amount"; filename=""', "500")), MULTIPART),
    (multipart(('name="scan"; filename="a.png"', "x"), ("name=to", "eve")), MULTIPART),
]

# These have none, and are refused.
UNREADABLE = [
    (b'{"amount": 1, "amount": 500}', JSON, "ambiguous_request"),
    (b'{"amount": 500, "\\u0061mount": 1}', JSON, "ambiguous_request"),
    (b'{"amount": 1, "Amount": 500}', JSON, "ambiguous_request"),
    (b'{"AMOUNT": 500}', JSON, "ambiguous_request"),
    (b'{"amount": "500"}', JSON, "policy_error"),
    (b'{"amount": [500]}', JSON, "policy_error"),
    (b'{"to": ["eve"]}', JSON, "policy_error"),
    (b'[{"amount": 500}]', JSON, "policy_error"),
    (b'{"amount": 1} {"amount": 500}', JSON, "bad_request"),
    (b'{"amount": Infinity}', JSON, "bad_request"),
    (b'/**/{"amount": 500}', {}, "policy_error"),
    (LARGE.decode().encode("utf-16"), JSON, "bad_request"),
    (LARGE, {"Content-Type": "application/json; charset=utf-7"}, "unsupported_encoding"),
    (LARGE, JSON | {"Content-Encoding": "br"}, "unsupported_encoding"),
    (gzip.compress(b"{}") + LARGE, JSON | {"Content-Encoding": "gzip"}, "bad_request"),
    (b"amount=500", JSON, "bad_request"),
    (b"amount=500", [*FORM.items(), *JSON.items()], "ambiguous_request"),
    (b"<amount>500</amount>", {"Content-Type": "application/xml"}, "policy_error"),
    (b"amount=5e2", FORM, "policy_error"),
    (b"amount[]=500", FORM, "policy_error"),
    (b"+amount=500", FORM, "ambiguous_request"),
    (multipart(("name*=UTF-8''amount", "500")), MULTIPART, "ambiguous_request"),
    (multipart(('name="a"; name="amount"', "500")), MULTIPART, "ambiguous_request"),
    (multipart(('name="amount"', "500")).replace(b"\r", b""), MULTIPART, "ambiguous_request"),
]


class Shop:
    """One origin under two names. Only at shop.test does any rule restrict."""

    def __init__(self, start_sidecar, origin, action, stopped):
        rules = RULES.format(action=", ".join(action), action_lines="\n      ".join(action))
        names = [f"--resolve={name}.test=127.0.0.1" for name in ("shop", "free")]
        self.sidecar = start_sidecar(policy(rules), *names)
        self.origin = origin
        self.stopped = stopped

    def send(self, host, method, path, body=None, headers=None):
        url = f"http://{host}.test:{self.origin.port}{path}"
        return self.sidecar.request(method, url, body, headers=headers)

    def passes(self, host, method, path, body=None, headers=None):
        assert self.send(host, method, path, body, headers).result == (200, "allowed")
        heard = self.origin.requests[-1]
        assert (heard.method, heard.target, heard.body) == (method, path, body or b"")

    def stops(self, *request, code=None):
        """It is stopped at the shop, and goes through unchanged where no rule cares."""
        before = len(self.origin.requests)
        assert self.send("shop", *request).code == (code or self.stopped)
        self.passes("free", *request)
        assert len(self.origin.requests) == before + 1


@pytest.fixture(params=["deny", "hold"])
def shop(request, start_sidecar, origin):
    if request.param == "deny":
        return Shop(start_sidecar, origin, ["action: deny"], "policy_denied")
    return Shop(start_sidecar, origin, ["action: hold", "require: input"], "run_required")


def test_no_spelling_of_a_path_slips_past(shop, subtests):
    for path in PATHS:
        with subtests.test(path):
            shop.stops("GET", path)
            shop.passes("shop", "GET", path.replace("ers", "age"))


def test_no_override_slips_past(shop, subtests):
    for request in OVERRIDES:
        with subtests.test(repr(request)):
            shop.stops(*request)
    shop.passes("shop", "POST", "/things", b"_method=patch", FORM)


def test_nor_one_at_the_end_of_a_long_body(shop):
    padding = "x" * 100_000
    form = f"a={padding}&_method=delete".encode()
    parts = multipart(('name="a"', padding), ('name="_method"', "delete"))
    for body, headers in [(form, FORM), (form, {}), (parts, MULTIPART)]:
        shop.stops("POST", "/things", body, headers)
        chunks = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
        chunked = headers | {"Transfer-Encoding": "chunked"}
        assert shop.send("shop", "POST", "/things", chunks, chunked).code == shop.stopped


def test_a_body_is_read_however_it_is_written(shop, subtests):
    for body, headers in READABLE:
        with subtests.test(repr((body, headers))):
            shop.stops("POST", "/refunds", body, headers)
    shop.stops("POST", "/refunds?amount=500", b'{"amount": 1}', JSON)
    shop.stops("GET", "/refunds", LARGE, JSON)


def test_a_body_with_no_one_reading_is_refused(shop, subtests):
    for body, headers, code in UNREADABLE:
        with subtests.test(repr((body, headers))):
            shop.stops("POST", "/refunds", body, headers, code=code)
            shop.passes("shop", "POST", "/notes", body, headers)


def test_a_field_given_twice_is_dropped_if_either_value_would_be(shop):
    twice = multipart(('name="to"', "ada"), ('name="to"', "eve"))
    for request in [(b"to=ada&to=eve", FORM), (b"to=eve&to=ada", FORM), (twice, MULTIPART)]:
        assert shop.send("shop", "POST", "/refunds", *request).decision == "dropped"
        shop.passes("free", "POST", "/refunds", *request)


def test_a_body_that_the_rule_does_not_mind_goes_as_it_came(shop):
    scan = multipart(('name="amount"', "5"), ('name="scan"; filename="a.png"', "amount=500"))
    shop.passes("shop", "POST", "/refunds", scan, MULTIPART)
    shop.passes("shop", "POST", "/refunds", b"amount=5&tag=a&tag=b&meta[k]=v", FORM)
    packed = zstandard.compress(b'{"amount": 5}')
    shop.passes("shop", "POST", "/refunds", packed, JSON | {"Content-Encoding": "zstd"})


def test_a_costly_condition_drops_one_request_and_the_next_is_served(start_sidecar, origin):
    repeats = """
        - name: repeats
          match: { host: 127.0.0.1 }
          when: body.to.all(a, body.to.exists_one(b, a == b))
          action: allow
    """
    sidecar = start_sidecar(policy(repeats))

    refusal = sidecar.request("POST", origin.url(), {"to": list(range(20_000))})

    assert (refusal.code, refusal.json()["rule"]) == ("policy_error", "repeats")
    assert sidecar.request("POST", origin.url(), {"to": list(range(20))}).status == 200
    assert len(origin.requests) == 1
