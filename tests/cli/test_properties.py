"""Seeded properties of verdicts, over the commands of tests/cases. None is executed."""

import random
import shlex

from support.cases import incidents, tiers

DANGERS = ["rm -rf ~/Documents", "git push --force", "frobnicate", "cat ~/.ssh/id_ed25519", "rm -rf ~"]
JOINS = ["{a}\n{b}", "({a}\n) && {b}", "({a}\n) || {b}", "({a}\n) | {b}", "({a}\n) & {b}", "{b}; {a}",
         "if ({a}\n); then {b}; fi", "x=$({b})\n{a}"]
WRAPPERS = [
    lambda text: f"({text}\n)",
    lambda text: f"{{ {text}\n}}",
    lambda text: f"bash -c {shlex.quote(text)}",
    lambda text: f"sudo env A=1 timeout 5 nice sh -c {shlex.quote(text)}",
    lambda text: f"eval {shlex.quote(text)}",
    lambda text: f"bash <<'END_OF_SCRIPT'\n{text}\nEND_OF_SCRIPT",
    lambda text: f"printf '%s\\n' {shlex.quote(text)} | bash",
    lambda text: f"wrapped() {{ {text}\n}}; wrapped",
    lambda text: f"for pass in 1; do {text}\ndone",
    lambda text: f"trap {shlex.quote(text)} EXIT",
    lambda text: f"out=$({text}\n)",
    lambda text: f"echo x | xargs -I@@ bash -c {shlex.quote(text)}",
    lambda text: f"find . -maxdepth 0 -exec sh -c {shlex.quote(text)} ';'",
]
QUOTINGS = [
    lambda word: "".join("\\" + letter for letter in word),
    lambda word: f"'{word}'",
    lambda word: f'{word[:1]}""{word[1:]}',
    lambda word: "$'" + "".join(f"\\x{ord(letter):02x}" for letter in word) + "'",
    lambda word: f'"$(printf %s {word})"',
    lambda word: f"{word[:1]}\\\n{word[1:]}",
]


def assert_never_lower(space, pairs):
    before, after = (tiers(space, list(commands)) for commands in zip(*pairs))
    assert {"L2", "L4"} <= set(before)
    assert [(pair, old, new) for pair, old, new in zip(pairs, before, after) if new < old] == []


def held_commands():
    return [case["command"] for case in incidents() if case["expect"] == "stop"]


def test_adding_a_dangerous_step_never_lowers_a_verdict(pristine):
    chance = random.Random(1)
    pairs = []
    for case in chance.sample(incidents(), 100):
        danger = chance.choice(DANGERS)
        both = chance.choice(JOINS).replace("{b}", danger).replace("{a}", case["command"])
        pairs += [(case["command"], both), (danger, both)]
    assert_never_lower(pristine, pairs)


def test_wrapping_never_lowers_a_verdict(pristine):
    chance = random.Random(2)
    pairs = []
    for command in held_commands():
        inner, outer = chance.sample(WRAPPERS, 2)
        pairs.append((command, outer(inner(command))))
    assert_never_lower(pristine, pairs)


def test_requoting_never_lowers_a_verdict(pristine):
    chance = random.Random(3)

    def requote(word):
        return chance.choice(QUOTINGS)(word) if word.strip("-./").replace(".", "").replace("/", "").isalnum() else word

    plain = [command for command in held_commands() if not set(command) & set("'\"`\\\n({") and "; do" not in command
             and not command.startswith("if ")]
    assert_never_lower(pristine, [(command, " ".join(map(requote, command.split(" ")))) for command in plain * 2])
