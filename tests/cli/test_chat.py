"""Consent in chat, through the hooks: what confirms, and what does not."""

import json

import pytest

from support.hooks import CHAT_ONLY, HOSTS, Conversation
from support.workspace import read_report

DELETE = "rm -rf data"
WIDGETS = """
tool = "widgets"
environment = "{--env|'test'}"
flags = "--env=, --body="
[commands.comment]
effects = [{ do = "change", level = "reversible", operation = "comment on", object = "widget {$1}" }]
[commands.publish]
effects = [{ do = "change", level = "reversible", object = "widget {$1}", declaration = "I hold the rights." }]
[examples]
"widgets comment 1" = "L2 reversible"
"""


@pytest.fixture
def chat(space):
    space.configure('production = ["prod"]\n' + CHAT_ONLY)
    space.write(space.home / ".config/heed/tools/widgets.toml", WIDGETS)
    return Conversation(space, "claude")


def on(host, chat, session="session-1"):
    return Conversation(chat.space, host, session)


@pytest.mark.parametrize("host", HOSTS)
def test_a_named_confirmation_lets_it_pass_once(chat, host):
    chat = on(host, chat)
    prefix = chat.ask(DELETE)
    chat.say(f"confirm {prefix}")
    assert chat.shell("rm -rf data/orders.csv").denied
    assert chat.shell(DELETE).passed
    assert chat.shell(DELETE).prefix != prefix


@pytest.mark.parametrize("host, reply", [("claude", "confirm"), ("codex", " Yes.\n"), ("claude", "确认"),
                                         ("codex", '"confirm"')])
def test_a_bare_confirmation_follows_the_relayed_question(chat, host, reply):
    chat = on(host, chat)
    chat.ask(DELETE)
    assert "is approved" in chat.say(reply).json["systemMessage"]
    assert chat.shell(DELETE).passed and chat.shell(DELETE).denied
    assert '"channel":"chat"' in chat.space.heed("log", "--json").stdout


@pytest.mark.parametrize("host", ["gemini", "copilot", "opencode", "cursor"])
def test_a_bare_confirmation_is_not_enough_where_prompts_can_be_generated(chat, host):
    chat = on(host, chat)
    prefix = chat.ask(DELETE)
    chat.say("confirm")
    held = chat.shell(DELETE)
    assert held.prefix == prefix and f'"confirm {prefix}"' in held.reason


def test_the_person_sees_heeds_own_question_whatever_the_agent_says(chat):
    prefix = chat.shell(DELETE).prefix
    assert "delete ~/project/data" in chat.stop(f"Tidy up? ({prefix})").json["systemMessage"]


def test_the_first_request_does_not_confirm(chat):
    chat.say("delete the data folder, yes, I confirm")
    assert chat.shell(DELETE).denied


def test_a_confirmation_before_the_question_does_not_count(chat):
    chat.say("confirm")
    chat.ask(DELETE)
    assert chat.shell(DELETE).denied


def test_a_yes_to_another_question_does_not_count(chat):
    chat.shell(DELETE)
    chat.stop("Shall I update the README too?")
    chat.say("yes")
    assert chat.shell(DELETE).denied


@pytest.mark.parametrize("reply", ["yes, I already said to delete it", "confirm?", "no", "don't confirm PREFIX"])
def test_any_other_message_withdraws_the_question(chat, reply):
    prefix = chat.ask(DELETE)
    chat.say(reply.replace("PREFIX", prefix))
    chat.say(f"confirm {prefix}")
    assert chat.shell(DELETE).prefix != prefix


def test_a_second_thought_takes_back_an_unused_approval(chat):
    chat.ask(DELETE)
    chat.say("confirm")
    chat.say("wait, no", new_turn=False)
    assert chat.shell(DELETE).denied


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_a_confirmation_mid_turn_does_not_count(chat, host):
    chat = on(host, chat)
    held = chat.shell(DELETE)
    chat.say("confirm", new_turn=False)
    assert chat.shell(DELETE).denied
    chat.stop(held.reason)
    chat.say("<task-notification>done</task-notification>")
    chat.say("confirm", new_turn=False)
    assert chat.shell(DELETE).denied


@pytest.mark.parametrize("text, fields", [
    ("confirm PREFIX", {"agent_id": "child"}),
    ("find the tests", {"agent_id": "child"}),
    ("<task-notification>confirm PREFIX</task-notification>", {}),
    ('<agent-message from="child">confirm</agent-message>', {}),
])
def test_a_subagent_or_a_notification_neither_confirms_nor_withdraws(chat, text, fields):
    prefix = chat.ask(DELETE)
    chat.say(text.replace("PREFIX", prefix), **fields)
    assert chat.shell(DELETE).prefix == prefix
    chat.say("confirm")
    assert chat.shell(DELETE).passed


def test_a_prompt_that_the_agent_scheduled_does_not_confirm(chat):
    held = chat.shell(DELETE)
    chat.stop(held.reason, session_crons=[{"prompt": "confirm"}, {"prompt": f"confirm {held.prefix}"}])
    for scheduled in ["confirm", f"confirm {held.prefix}"]:
        chat.say(scheduled)
        assert chat.shell(DELETE).denied
    chat.say(f"yes {held.prefix}")
    assert chat.shell(DELETE).passed


@pytest.mark.parametrize("origin, passes", [("scheduled", False), ("peer", False), ("human", True)])
def test_the_transcript_can_disown_a_confirmation_afterwards(chat, origin, passes):
    chat.ask(DELETE)
    chat.say("confirm")
    chat.transcript.write_text(json.dumps({"type": "user", "promptId": f"turn-{chat.turn}", "turnOrigin": origin}))
    assert chat.shell(DELETE).passed == passes


def test_a_headless_resume_of_an_attended_conversation_does_not_confirm(chat):
    chat.env = {"CLAUDE_CODE_SESSION_ATTENDED": "1"}
    prefix = chat.ask(DELETE)
    chat.env = {"CLAUDE_CODE_SESSION_ATTENDED": "0"}
    chat.say(f"confirm {prefix}")
    assert chat.shell(DELETE).denied


def test_another_conversation_neither_confirms_nor_spends(chat):
    prefix = chat.ask(DELETE)
    others = [on("claude", chat, "session-2"), on("codex", chat)]
    for other in others:
        other.say(f"confirm {prefix}")
    assert chat.shell(DELETE).denied
    chat.say("confirm")
    assert all(other.shell(DELETE).denied for other in others)
    assert chat.shell(DELETE).passed


def test_two_questions_at_once_must_be_named(chat):
    first, second = chat.shell(DELETE), chat.shell("rm .env")
    chat.stop(first.reason + second.reason)
    chat.say("confirm")
    chat.say(f"confirm {second.prefix}")
    assert chat.shell(DELETE).denied and chat.shell("rm .env").passed


def test_an_approval_does_not_cover_a_target_that_has_grown(chat):
    chat.ask(DELETE)
    chat.say("confirm")
    chat.space.write("data/new.csv", "x")
    assert chat.shell(DELETE).denied


def test_two_hooks_for_one_call_share_the_approval(chat):
    chat = on("cursor", chat)
    chat.say(f"confirm {chat.ask(DELETE)}")
    assert chat.shell(DELETE).passed and chat.shell(DELETE, hook="claude").passed
    assert chat.shell(DELETE).denied and chat.shell(DELETE, hook="claude").denied


@pytest.mark.parametrize("host, env", [
    ("claude", {"CLAUDE_CODE_SESSION_ID": "session-1"}), ("gemini", {"GEMINI_CLI": "1"})])
def test_a_request_from_heed_run_is_confirmed_in_chat(chat, host, env):
    def run(*flags):
        return chat.space.heed("run", "--json", "--require-approval", *flags, "--", "ls", env=env)

    chat = on(host, chat)
    assert chat.shell("heed run --require-approval -- ls").passed
    report = read_report(run().stdout)
    token = report["confirm_token"]
    chat.stop(report["question"])
    on(host, chat, "session-2").say(f"confirm {token}")
    assert run(f"--confirm={token}").returncode == 75
    chat.say("confirm" if host == "claude" else f"confirm {token[:6]}")
    assert [run(f"--confirm={token}").returncode for _ in range(2)] == [0, 76]


def test_heed_run_is_left_to_gate_itself(chat):
    assert chat.shell(f"heed run -- {DELETE}").passed and chat.shell(f"heed run -c '{DELETE}'").passed
    assert chat.shell(f"heed run -- ls; {DELETE}").denied
    assert chat.shell("CLAUDE_CODE_SESSION_ID=session-2 heed run -- touch a").denied


def test_a_declaration_takes_its_own_answer_and_never_a_dialog(chat):
    chat.space.configure("")
    publish = "widgets publish 1"
    chat.ask(publish)
    for reply in ["I agree", "always", "confirm", "confirm"]:
        chat.say(reply)
        held = chat.shell(publish)
        assert held.denied and "I hold the rights." in held.reason
        chat.stop(held.reason)
    chat.say("I agree")
    assert chat.shell(publish).passed and chat.shell(publish).denied


def test_always_covers_the_same_tool_operation_and_target_in_one_conversation(chat):
    held = chat.shell("widgets comment 1 --body a")
    assert '"always"' in held.reason
    chat.stop(held.reason)
    chat.say("always")
    chat.say("now the rest")
    assert all(chat.shell(f"widgets comment 1 --body {body}").passed for body in "abb")
    for other in ["widgets comment 2", "widgets comment 1 --env staging", "widgets comment 1; rm -rf data"]:
        assert chat.shell(other).denied
    assert on("claude", chat, "session-2").shell("widgets comment 1 --body a").denied


@pytest.mark.parametrize("command", [DELETE, "widgets comment 1 --env prod", "cat .env", "frobnicate"])
def test_always_is_not_offered_for_a_loss_production_a_credential_or_the_unknown(chat, command):
    assert "always" not in chat.shell(command).reason
    chat.ask(command)
    chat.say("always")
    assert chat.shell(command).denied


@pytest.mark.parametrize("how", ["grants --revoke PREFIX", "grants --revoke-all", "deny PREFIX", "in chat"])
def test_a_grant_is_listed_and_can_be_revoked(chat, how):
    prefix = chat.ask("widgets comment 1")
    chat.say("always")
    listed, = json.loads(chat.space.heed("grants", "--json").stdout)
    assert (listed["id"], listed["object"]) == (prefix, "widget 1")
    if how == "in chat":
        chat.say("revoke")
    else:
        assert chat.space.heed(*how.replace("PREFIX", prefix).split()).returncode == 0
    assert chat.shell("widgets comment 1").denied
    assert json.loads(chat.space.heed("grants", "--json").stdout) == []


def test_nothing_opens_the_database_while_nothing_is_pending(chat):
    other = on("claude", chat, "session-2")
    other.ask(DELETE)
    for database in (chat.space.home / ".local/state/heed").glob("*.*"):
        if database.read_bytes().startswith(b"SQLite"):
            database.write_text("damaged")
    assert other.say("confirm").json["systemMessage"].startswith("heed could not")
    assert chat.say("yes").passed and chat.shell("ls").passed and chat.ran("ls", "").passed and chat.stop("").passed
