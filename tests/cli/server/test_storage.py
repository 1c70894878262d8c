"""What outlives the process."""

import subprocess

from nacl.signing import SigningKey

from support.server import SERVER


def refused_start(storage, *flags):
    done = subprocess.run([SERVER, "--listen", "127.0.0.1:0", *storage.flags, *flags], env={}, capture_output=True,
                          text=True, timeout=30)
    assert (done.returncode, done.stdout) == (78, "")
    return done.stderr


def test_decisions_sessions_and_the_signing_key_survive_a_crash(start):
    server = start()
    agent = server.ci_agent()
    spent, approved = agent.file(), agent.file()
    server.admin.approve(spent).ok()
    agent.spend(spent).ok()
    approval = server.admin.approve(approved).ok()["approval"]
    server.kill()
    again = start()
    assert server.admin.at(again).read(approved)["approval"] == approval
    assert agent.at(again).spend(spent).refusal == (409, "token_used")


def test_a_newer_database_is_refused_and_left_untouched(start, storage):
    start().stop()
    storage.execute("INSERT INTO schema_version VALUES (999)")
    before = storage.dump()
    assert "schema version 999" in refused_start(storage)
    assert storage.dump() == before


def test_the_signing_key_can_stay_out_of_the_database(start, storage, tmp_path):
    seed = "7e" * 32
    (tmp_path / "key").write_bytes(f"\ufeff{seed}\r\n".encode())
    (tmp_path / "other").write_text("8f" * 32)
    server = start("--signing-key-file", tmp_path / "key")
    assert server.ci_agent().get("key").ok()["public_key"] == bytes(SigningKey(bytes.fromhex(seed)).verify_key).hex()
    server.stop()
    assert seed not in storage.dump()
    for flags in [[], ["--signing-key-file", tmp_path / "other"]]:
        assert "another signing key" in refused_start(storage, *flags)
