"""`heed mask` on 64 MB of logs and of source code, against `base64` on the same bytes."""

import random

from harness import HEED, ROOT, Subject, workspace

SIZE = 64 << 20


def service_log() -> bytes:
    """A web service's log, in which one line in a thousand holds a secret."""
    chance = random.Random(1)
    lines = []
    for number in range(20_000):
        route = chance.choice(["orders", "users/me", "auth/session", "search?q=boots&page=2"])
        secret = f" token={chance.randbytes(16).hex()}" if number % 1000 == 0 else ""
        lines.append(f"2026-03-01T10:{number // 600:02}:{number // 10 % 60:02}Z INFO GET https://example.com/v1/{route}"
                     f" status=200 duration={chance.randrange(900)}ms trace={chance.randbytes(8).hex()}{secret}\n")
    return "".join(lines).encode()


def source_code() -> bytes:
    return b"".join(path.read_bytes() for path in sorted((ROOT / "src").rglob("*.?pp")))


def main() -> None:
    with workspace() as space:
        stream = space.home / "stream"
        for title, sample in [("logs", service_log()), ("source code", source_code())]:
            stream.write_bytes((sample * (SIZE // len(sample) + 1))[:SIZE])
            space.compare(f"Masking {SIZE >> 20} MB of {title}", [
                Subject("base64", ["base64"], stdin=stream),
                Subject("heed mask", [HEED, "mask"], stdin=stream, ratio=2, megabytes=8),
            ], rounds=11)


if __name__ == "__main__":
    main()
