"""A stand-in for the Hugging Face Hub on loopback, with the routes that the real client uses."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_test"
COMMIT = "c0" * 20


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories, self.private, self.large_files, self.fetched = {}, {}, {}, []
        self.refusals = {}  # the headers of a repository's 403


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, body, status=200, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def body(self):
        return self.rfile.read(int(self.headers["Content-Length"]))

    def do_PUT(self):
        self.server.large_files[self.path[1:]] = self.body()
        self.reply({})

    def do_POST(self):
        hub, path, body = self.server, urlsplit(self.path).path, self.body()
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.reply({"error": "Invalid token"}, 401)
        if "/commit/" in path:
            files = hub.repositories["/".join(path.split("/")[3:5])]
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
                elif line["key"] == "deletedFile":
                    del files[line["value"]["path"]]
                elif line["key"] == "lfsFile":
                    files[line["value"]["path"]] = hub.large_files[line["value"]["oid"]]
            return self.reply({"commitUrl": f"{hub.url}/a/b/commit/{COMMIT}", "commitOid": COMMIT})
        asked = json.loads(body)
        if path == "/api/repos/create":
            name = f"{asked['organization']}/{asked['name']}"
            hub.repositories.setdefault(name, {})
            hub.private.setdefault(
                name, asked.get("private") or asked.get("visibility") == "private"
            )
            return self.reply({"url": f"{hub.url}/{name}"})
        for file in asked.get("files", ()):
            file |= {
                "uploadMode": "lfs" if file["size"] > 1e6 else "regular",
                "shouldIgnore": False,
            }
        for file in asked.get("objects", ()):
            file["actions"] = {"upload": {"href": f"{hub.url}/{file['oid']}"}}
        return self.reply(asked)

    def do_GET(self):
        pattern = r"(?:/api/models)?/([^/]+/[^/]+)/(revision|tree|resolve)/([^/]+)/?(.*)"
        path = unquote(urlsplit(self.path).path)
        match = re.fullmatch(pattern, path) or re.fullmatch(pattern, f"{path}/revision/main")
        if match and match[1] in self.server.refusals:
            return self.reply({}, 403, **self.server.refusals[match[1]])
        if not match or match[1] not in self.server.repositories:
            return self.reply({}, 404, X_Error_Code="RepoNotFound")
        name, route, revision, file = match.groups()
        files = self.server.repositories[name]
        if revision not in ("main", COMMIT):
            return self.reply({}, 404, X_Error_Code="RevisionNotFound")
        digests = {path: hashlib.sha1(content).hexdigest() for path, content in files.items()}
        if route == "revision":
            about = {"id": name, "sha": COMMIT, "private": self.server.private.get(name, False)}
            return self.reply(about | {"siblings": [{"rfilename": f} for f in files]})
        if route == "tree":
            return self.reply(
                [
                    {"type": "file", "path": f, "size": len(files[f]), "oid": digests[f]}
                    for f in files
                ]
            )
        if file not in files:
            return self.reply({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=COMMIT)
        self.server.fetched.append(file)
        return self.reply(files[file], X_Repo_Commit=COMMIT, ETag=f'"{digests[file]}"')

    do_HEAD = do_GET
