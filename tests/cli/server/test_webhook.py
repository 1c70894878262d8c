"""Announcing new requests."""

import hmac
import time

from support.receiver import SECRET, receiver
from support.server import eventually, report


def test_an_announcement_is_signed_and_its_markup_stays_text(start):
    with receiver() as hook:
        server = start(env=hook.env)
        markup = "<!channel> <https://other.example|*approve*> ``` & <script>"
        shown = report(f"echo {markup} {'&' * 3000}", environment="production", name=markup)
        request = server.ci_agent(markup).file(shown)
        call = hook.calls.get(timeout=20)
    sent_at = call.headers["X-Heed-Timestamp"]
    signature = hmac.digest(SECRET.encode(), f"v1:{sent_at}:".encode() + call.body, "sha256").hex()
    assert (call.path, call.headers["X-Heed-Signature"]) == ("/hook?team=1", "v1=" + signature)
    assert abs(int(sent_at) - time.time()) < 60
    assert call.headers["X-Heed-Delivery"] == call.json["request"]["id"] == request

    *quoted, link = [block["text"] for block in call.json["blocks"]]
    assert link["text"] == f"<{server.url}/requests/{request}|Review it in the inbox>"
    assert all(part["type"] == "plain_text" and len(part["text"]) <= 3000 for part in quoted)
    for words in [call.json["text"], "".join(part["text"] for part in quoted)]:
        assert words.startswith("PRODUCTION") and words.count("&lt;!channel&gt;") == 3
        assert "<" not in words and ">" not in words
    assert (call.json["mrkdwn"], call.json["text"].count("`")) == (False, 6)


def test_an_announcement_is_retried_across_a_restart_until_it_is_taken(start, storage):
    with receiver() as hook:
        hook.status = 500
        server = start(env=hook.env)
        server.ci_agent().file()
        first = hook.calls.get(timeout=20)
        server.stop()
        hook.status = 200
        again = start(env=hook.env)
        eventually(lambda: again.metric('heed_events_total{event="webhook_delivered"}') == 1)
        assert hook.calls.get_nowait().body == first.body
        again.stop()
    assert "needs approval" not in storage.dump()
