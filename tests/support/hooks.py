"""Each host's side of the hook protocol: the messages it sends, and how it reads an answer."""

import json
import re

HOSTS = ["claude", "codex", "gemini", "copilot", "opencode", "cursor"]
SHELL_TOOL = {"claude": "Bash", "codex": "Bash", "gemini": "run_shell_command", "copilot": "bash",
              "opencode": "bash", "cursor": "Shell"}
EVENTS = {
    "claude": {"prompt": "UserPromptSubmit", "before": "PreToolUse", "after": "PostToolUse", "stop": "Stop"},
    "gemini": {"prompt": "BeforeAgent", "before": "BeforeTool", "after": "AfterTool", "stop": "AfterAgent"},
    "cursor": {"prompt": "beforeSubmitPrompt", "before": "preToolUse", "after": "postToolUse", "stop": "stop"},
}
EVENTS["codex"] = EVENTS["claude"]
CHAT_ONLY = '[approval]\nchannel = "chat"\n'


class Answer:
    def __init__(self, host, done):
        self.host, self.status, self.errors = host, done.returncode, done.stderr
        self.json = json.loads(done.stdout) if done.stdout else {}
        fields, decision, reason = {
            "claude": (self.json.get("hookSpecificOutput", {}), "permissionDecision", "permissionDecisionReason"),
            "codex": (self.json.get("hookSpecificOutput", {}), "permissionDecision", "permissionDecisionReason"),
            "copilot": (self.json, "permissionDecision", "permissionDecisionReason"),
            "cursor": (self.json, "permission", "agent_message"),
        }.get(host, (self.json, "decision", "reason"))
        self.decision, self.reason = fields.get(decision), fields.get(reason, "")

    @property
    def passed(self):
        return self.status == 0 and self.json == {}

    @property
    def denied(self):
        """In the one form that blocks on every host, except that Gemini takes status 2 for a broken hook."""
        status = 0 if self.host == "gemini" and "could not check" not in self.reason else 2
        return self.decision == "deny" and self.status == status and self.errors.strip() == self.reason

    @property
    def prefix(self):
        return re.search(r"[Rr]equest ([0-9a-f]{6})", self.reason)[1]


class Conversation:
    def __init__(self, space, host, session="session-1", env=None, flags=(), directory=None, transcript=None):
        self.space, self.host, self.session, self.env, self.flags = space, host, session, env, flags
        self.turn = 1
        self.directory = directory or space.project
        self.transcript = transcript or space.root / "transcript.jsonl"

    def message(self, event, **fields):
        cwd = str(self.directory)
        if self.host == "copilot":
            names = {"tool_name": "toolName", "tool_input": "toolArgs", "tool_response": "toolResult"}
            return {"sessionId": self.session, "timestamp": 1, "cwd": cwd,
                    **{names.get(key, key): value for key, value in fields.items()}}
        if self.host == "opencode":
            names = {"tool_name": "tool", "tool_input": "args", "tool_response": "output"}
            return {"sessionID": self.session, **{names.get(key, key): value for key, value in fields.items()}}
        common = {"hook_event_name": EVENTS[self.host][event], "transcript_path": str(self.transcript)}
        if self.host == "cursor":
            return {**common, "conversation_id": self.session, "generation_id": f"turn-{self.turn}",
                    "workspace_roots": [cwd], "cursor_version": "3", **fields}
        turn = {"claude": {"prompt_id": f"turn-{self.turn}"}, "codex": {"turn_id": f"turn-{self.turn}"}}
        return {**common, "session_id": self.session, "cwd": cwd, **turn.get(self.host, {}), **fields}

    def send(self, event, hook=None, **fields):
        done = self.space.heed("hook", hook or self.host, *self.flags, env=self.env,
                               stdin=json.dumps(self.message(event, **fields)))
        return Answer(self.host, done)

    def tool(self, name, arguments, **fields):
        return self.send("before", tool_name=name, tool_input=arguments, **fields)

    def shell(self, command, **fields):
        return self.tool(SHELL_TOOL[self.host], {"command": command}, **fields)

    def ran(self, command, output):
        return self.send("after", tool_name=SHELL_TOOL[self.host], tool_input={"command": command},
                         tool_response=output)

    def stop(self, text, **fields):
        if self.host == "opencode":
            return None
        said = {"gemini": {"prompt_response": text}, "copilot": {"transcriptPath": "/absent"}, "cursor": {}}
        return self.send("stop", **said.get(self.host, {"last_assistant_message": text}), **fields)

    def say(self, text, new_turn=True, **fields):
        self.turn += new_turn
        typed = {"parts": [{"type": "text", "text": text}]} if self.host == "opencode" else {"prompt": text}
        return self.send("prompt", **typed, **fields)

    def ask(self, command):
        """Has the command held, and ends the turn with heed's question. Gives the request's prefix."""
        held = self.shell(command)
        assert held.denied, held.json
        self.stop(held.reason)
        return held.prefix
