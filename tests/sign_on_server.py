"""An OpenID Connect provider on loopback, which vouches for whoever `claims` names."""

import json
import threading
import time
from base64 import urlsafe_b64encode
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, urlsplit(self.path)
        if path.path == "/authorize":
            server.asked = dict(parse_qsl(path.query))
            self.send_response(302)
            self.send_header(
                "Location",
                f"{server.asked['redirect_uri']}?{urlencode({'code': 'c', 'state': server.asked['state']})}",
            )
            self.end_headers()
            return
        names = {
            "authorization_endpoint": "authorize",
            "token_endpoint": "token",
            "userinfo_endpoint": "me",
            "jwks_uri": "keys",
        }
        key = jwt.algorithms.RSAAlgorithm.to_jwk(server.key.public_key(), as_dict=True) | {
            "kid": "1",
            "alg": "RS256",
        }
        configuration = {"issuer": server.url} | {
            name: f"{server.url}/{end}" for name, end in names.items()
        }
        profile = {name: value for name, value in server.claims.items() if name != "xms_edov"}
        self.answer({"/me": profile, "/keys": {"keys": [key]}}.get(path.path, configuration))

    def do_POST(self):
        server, sent = (
            self.server,
            dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())),
        )
        assert (
            urlsafe_b64encode(sha256(sent["code_verifier"].encode()).digest()).decode().rstrip("=")
            == server.asked["code_challenge"]
        )
        claims = server.claims | {
            "iss": server.url,
            "aud": "pathways",
            "iat": int(time.time()),
            "exp": int(time.time()) + 60,
        }
        self.answer(
            {
                "access_token": "a",
                "token_type": "Bearer",
                "id_token": jwt.encode(
                    claims, jwt.Key.load(server.key, "RS256"), "RS256", {"kid": "1"}
                ),
            }
        )

    def answer(self, document):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *given):
        pass


class SignOnServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.key = (
            f"http://127.0.0.1:{self.server_port}",
            rsa.generate_private_key(65537, 2048),
        )
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
