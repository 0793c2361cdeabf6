"""A webhook on loopback that refuses what Discord's documentation says Discord refuses."""

import json
import re
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qs, urlsplit

TOKEN = "s3cr3t-t0k3n"


class StandInDiscord(ThreadingHTTPServer):
    """`answers` are given, in order, in place of accepting a post. Nothing is answered while `open` is clear."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Webhook)
        self.url = f"http://127.0.0.1:{self.server_port}/api/webhooks/1/{TOKEN}"
        self.posts, self.pictures, self.faults, self.answers, self.requests = [], [], [], [], 0
        self.open = Event()
        self.open.set()
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def titles(self):
        return [post["embeds"][0]["title"] for post in self.posts]

    def close(self):
        self.open.set()
        self.shutdown()
        self.server_close()


class _Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        discord = self.server
        discord.requests += 1
        post, picture = self._read()
        discord.open.wait()
        if discord.answers:
            return self._answer(*discord.answers.pop(0))
        if faults := [fault for fault, found in self._checks(post).items() if found]:
            discord.faults += faults
            return self._answer(400, {"message": "Invalid Form Body"})
        discord.pictures.append(picture)
        discord.posts.append(post)
        return self._answer(200, {"id": str(len(discord.posts))})

    def _read(self):
        body, kind = self.rfile.read(int(self.headers["Content-Length"])), self.headers["Content-Type"]
        if kind == "application/json":
            return json.loads(body), None
        form = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body, policy=policy.HTTP)
        parts = {
            p.get_param("name", header="content-disposition"): p.get_payload(decode=True) for p in form.iter_parts()
        }
        return json.loads(parts["payload_json"]), parts["files[0]"]

    def _checks(self, post):
        embeds = post.get("embeds", [])
        titles, texts = ([_length(embed.get(key, "")) for embed in embeds] for key in ("title", "description"))
        return {
            "empty": not (embeds or post.get("content")),
            "content": _length(post.get("content", "")) > 2000,
            "embeds": len(embeds) > 10 or sum(titles + texts) > 6000,
            "title": max(titles, default=0) > 256,
            "description": max(texts, default=0) > 4096,
            "mentions": post.get("allowed_mentions") != {"parse": []},
            "wait": parse_qs(urlsplit(self.path).query).get("wait") != ["true"],
            "agent": not re.fullmatch(r"DiscordBot \(\S+, \S+\)", self.headers["User-Agent"]),
        }

    def _answer(self, status, body, wait=None):
        data = json.dumps(body).encode()
        self.send_response(status)
        if wait:
            self.send_header("Retry-After", wait)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _length(text):
    return len(text.encode("utf-16-le")) // 2
