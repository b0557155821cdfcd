"""Serves oidc-provider-mock on a free port, which it prints. Clients must register with it."""

import flask
import oidc_provider_mock
from werkzeug.serving import make_server

# Flask finds the provider's pages by this name.
app = flask.Flask("oidc_provider_mock")
oidc_provider_mock.init_app(app, require_client_registration=True, require_nonce=True)
verifiers = []


@app.before_request
def note_verifier():
    verifiers.extend(flask.request.form.getlist("code_verifier"))


@app.get("/last-verifier")
def last_verifier():
    return verifiers[-1]


server = make_server("127.0.0.1", 0, app, threaded=True)
print(server.server_port, flush=True)
server.serve_forever()
