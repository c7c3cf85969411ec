"""A small Hub on loopback: as much of the protocol as `huggingface_hub` uses to push and download."""

import base64
import json
import re
import socket
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha1, sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch
from urllib.parse import unquote, urlsplit

HOST = "127.0.0.1"
USER, TOKEN, READ_TOKEN = "tester", "dummy-write-token", "dummy-read-token"
LARGE = (".safetensors", ".parquet", ".png")

API = r"/api/(?P<kind>model|dataset|space)s/(?P<name>[^/]+/[^/]+)"
WEB = r"/(?:(?P<kind>dataset|space)s/)?(?P<name>[^/]+/[^/]+)"
ROUTES = [
    ("POST", "/api/repos/create", "create"),
    ("POST", "/api/validate-yaml", "validate"),
    ("GET", API + "/auth-check/write", "check"),
    ("POST", API + "/branch/(?P<branch>[^/]+)", "branch"),
    ("POST", API + "/preupload/[^/]+", "preupload"),
    ("POST", WEB + r"\.git/info/lfs/objects/batch", "batch"),
    ("PUT", "/large/(?P<oid>.+)", "store"),
    ("POST", API + "/commit/(?P<branch>[^/]+)", "commit"),
    ("GET", API + "(?:/revision/(?P<revision>[^/]+))?", "info"),
    ("GET", API + "/tree/(?P<revision>[^/]+)", "tree"),
    ("POST", API + "/paths-info/(?P<revision>[^/]+)", "tree"),
    ("GET", WEB + "/resolve/(?P<revision>[^/]+)/(?P<path>.+)", "download"),
]
WRITES = ("check", "branch", "preupload", "batch", "commit")


@contextmanager
def reaching_only(port):
    """Stop, and afterwards report, any look-up of an address other than the stand-in's."""
    look_up, strays = socket.getaddrinfo, []

    def guarded(host, service, *more, **options):
        if (host, service) != (HOST, port):
            strays.append((host, service))
            raise OSError(f"{host} is not the stand-in")
        return look_up(host, service, *more, **options)

    with patch("socket.getaddrinfo", guarded):
        yield
    assert not strays, f"tried to reach {strays}"


class Refusal(Exception):
    def __init__(self, status, code=""):
        self.status, self.code = status, code


@dataclass
class Repo:
    private: bool
    commits: dict = field(default_factory=lambda: {"0" * 40: {}})
    branches: dict = field(default_factory=lambda: {"main": "0" * 40})

    def commit_of(self, revision):
        commit = self.branches.get(revision or "main", revision)
        if commit not in self.commits:
            raise Refusal(404, "RevisionNotFound")
        return commit

    def files(self, revision="main"):
        return self.commits[self.commit_of(revision)]


class Hub(ThreadingHTTPServer):
    """`TOKEN` writes under `USER`, and `READ_TOKEN` reads. The actions in `dropped` lose their connection.

    The account is a free one, with no Spaces that run code. The names in `unpaid` are refused likewise.
    """

    def __init__(self):
        super().__init__((HOST, 0), Handler)
        self.url = f"http://{HOST}:{self.server_port}"
        self.repos, self.large, self.actions, self.dropped = {}, {}, [], set()
        self.unpaid = set()

    def repo(self, name, kind="model"):
        return self.repos[kind, f"{USER}/{name}"]

    def address(self, kind, name):
        return f"{self.url}/{name}" if kind == "model" else f"{self.url}/{kind}s/{name}"


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.reply_headers = {}
        try:
            action, parts = self.route()
            self.server.actions.append(action)
            if action not in self.server.dropped:
                self.find_repo(action, parts)
                self.reply(200, getattr(self, action)(**parts))
        except Refusal as refusal:
            self.reply_headers["X-Error-Code"] = refusal.code
            self.reply(refusal.status, {"error": refusal.code})

    do_GET = do_HEAD = do_POST = do_PUT = serve

    def log_message(self, *_):
        pass

    def route(self):
        for method, pattern, action in ROUTES:
            found = re.fullmatch(pattern, urlsplit(self.path).path)
            if found and method == self.command.replace("HEAD", "GET"):
                return action, {name: part and unquote(part) for name, part in found.groupdict().items()}
        raise Refusal(404, "EntryNotFound")

    def find_repo(self, action, parts):
        if self.token not in ("", TOKEN, READ_TOKEN):
            raise Refusal(401)
        if "name" in parts:
            self.kind, self.name = parts.pop("kind") or "model", parts.pop("name")
            self.repo = self.server.repos.get((self.kind, self.name))
            if self.repo is None or (self.repo.private and not self.token):
                raise Refusal(404 if self.token else 401, "RepoNotFound")
            if action in WRITES:
                self.require_writer(self.name)

    def require_writer(self, name):
        if self.token != TOKEN or not name.startswith(f"{USER}/"):
            raise Refusal(403 if self.token else 401)

    def reply(self, status, content):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {**self.reply_headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def create(self):
        asked = json.loads(self.body)
        kind, name = asked.get("type", "model"), f"{asked['organization'] or USER}/{asked['name']}"
        self.require_writer(name)
        if asked.get("sdk", "static") != "static" or asked["name"] in self.server.unpaid:
            raise Refusal(402)
        self.server.repos.setdefault((kind, name), Repo(private=asked.get("visibility") == "private"))
        return {"url": self.server.address(kind, name)}

    def validate(self):
        return {}

    check = validate

    def branch(self, branch):
        self.repo.branches.setdefault(branch, self.repo.branches["main"])

    def preupload(self):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if path.endswith(LARGE) else "regular" for path in paths}
        return {"files": [{"path": path, "uploadMode": modes[path], "shouldIgnore": False} for path in paths]}

    def batch(self):
        objects = json.loads(self.body)["objects"]
        for item in objects:
            if item["oid"] not in self.server.large:
                item["actions"] = {"upload": {"href": f"{self.server.url}/large/{item['oid']}"}}
        return {"transfer": "basic", "objects": objects}

    def store(self, oid):
        if sha256(self.body).hexdigest() != oid:
            raise Refusal(400)
        self.server.large[oid] = self.body

    def commit(self, branch):
        files = dict(self.repo.files(branch))
        for line in map(json.loads, self.body.splitlines()):
            change = line["value"]
            if line["key"] == "file":
                files[change["path"]] = base64.b64decode(change["content"])
            elif line["key"] == "lfsFile":
                files[change["path"]] = self.server.large[change["oid"]]
            elif line["key"] == "deletedFile":
                del files[change["path"]]
        commit = self.repo.branches[branch] = sha1(self.repo.branches[branch].encode() + self.body).hexdigest()
        self.repo.commits[commit] = files
        return {"commitOid": commit, "commitUrl": f"{self.server.address(self.kind, self.name)}/commit/{commit}"}

    def info(self, revision):
        siblings = [{"rfilename": path} for path in self.repo.files(revision)]
        commit = self.repo.commit_of(revision)
        return {"id": self.name, "sha": commit, "private": self.repo.private, "siblings": siblings}

    def tree(self, revision):
        return [
            {"type": "file", "path": path, "size": len(content), "oid": sha1(content).hexdigest()}
            for path, content in self.repo.files(revision).items()
        ]

    def download(self, revision, path):
        self.reply_headers["X-Repo-Commit"] = self.repo.commit_of(revision)
        content = self.repo.files(revision).get(path)
        if content is None:
            raise Refusal(404, "EntryNotFound")
        self.reply_headers["ETag"] = f'"{sha1(content).hexdigest()}"'
        return content
