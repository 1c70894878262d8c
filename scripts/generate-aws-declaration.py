#!/usr/bin/env python3
"""Print catalog/cloud/aws.toml, from awscli's model and the files in scripts/aws/.

    scripts/generate-aws-declaration.py /usr/lib/python3/dist-packages/awscli > catalog/cloud/aws.toml

Only names are taken from the model. It is read as data: nothing of awscli is imported or run.
"""

import argparse
import json
import re
import sqlite3
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

Table = dict[str, Any]
Effect = dict[str, str]

SOURCES = Path(__file__).resolve().parent / "aws"
WIDTH = 116
# Where the command's name for a service is not the model's.
MODEL_NAMES = {"s3api": "s3", "deploy": "codedeploy", "configservice": "config", "opsworks-cm": "opsworkscm"}
HANDWRITTEN_SERVICES = {"s3", "configure", "history", "cli-dev"}
CREDENTIAL = re.compile(r"(password|secret|secret(access)?key|secretstring|privatekey|credentials|token)$", re.I)
CURSOR = re.compile(r"(next|page|pagination|continuation|client|request|lock|change|ward|sync|update).*token", re.I)
IDENTIFIER = re.compile(r"(^|-)(ids?|names?|arns?|identifier|url|bucket|key|cluster|service|task)$")
# Later versions' list-* and describe-* are taken as reads. Their get-* are not: too many of those return credentials.
READ_PATTERNS = ["list-*", "describe-*"]


@dataclass
class Operation:
    service: str
    name: str
    # Each flag's name, and how a declaration spells its arity.
    flags: dict[str, str] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    has_output_file: bool = False
    has_operands: bool = False
    returns_credential: bool = False

    def lookup(self, patterns: Iterable[str]) -> str | None:
        return next((p for p in patterns if fnmatchcase(f"{self.service} {self.name}", p)), None)

    def identifiers(self) -> list[str]:
        """The flags most likely to name what the operation acts on."""
        valued = [flag for flag, arity in self.flags.items() if arity]
        required = [flag for flag in self.required if flag in valued]
        named = [flag for flag in valued if IDENTIFIER.search(flag)]
        return [flag for flag in required if flag in named][:2] or required[:1] or named[:1]


def holds_credential(shapes: Table, name: str, seen: set[str]) -> bool:
    if name in seen:
        return False
    seen.add(name)
    shape = shapes[name]
    members: Table = shape.get("members", {})
    for key, member in members.items():
        target = shapes[member["shape"]]
        if target.get("sensitive") and CREDENTIAL.search(key) and not CURSOR.search(key):
            return True
    inner = [*members.values(), *(shape[key] for key in ("member", "value") if key in shape)]
    return any(holds_credential(shapes, member["shape"], seen) for member in inner)


def credential_operations(awscli: Path, service: str) -> set[str]:
    """The names, in lower case and without dashes, of the operations whose output is marked as a credential."""
    models = sorted(awscli.glob(f"botocore/data/{MODEL_NAMES.get(service, service)}/*/service-2.json"))
    if not models:
        return set()
    model = json.loads(models[-1].read_text(encoding="utf-8"))
    return {
        name.lower() for name, operation in model["operations"].items()
        if "output" in operation and holds_credential(model["shapes"], operation["output"]["shape"], set())
    }


def read_model(awscli: Path) -> dict[str, list[Operation]]:
    """Reads the completion index, which has the flags as the command spells them. A waiter counts as `wait`."""
    operations: dict[tuple[str, str], Operation] = {}
    with closing(sqlite3.connect((awscli / "data/ac.index").resolve().as_uri() + "?mode=ro", uri=True)) as index:
        rows = index.execute("""
            SELECT c.parent, c.command, argname, type_name, nargs, positional_arg, required
            FROM command_table c LEFT JOIN param_table p ON p.parent = c.parent AND p.command = c.command
            WHERE c.parent LIKE 'aws.%' ORDER BY c.parent, c.command, param_id""").fetchall()
    for parent, command, flag, kind, nargs, positional, required in rows:
        _, service, name = [*parent.split("."), command][:3]
        operation = operations.setdefault((service, name), Operation(service, name))
        if flag == "outfile" or positional == "1":
            operation.has_operands = True
            operation.has_output_file |= flag == "outfile"
        elif flag:
            operation.flags[flag] = "" if kind == "boolean" else "=..." if nargs in ("*", "+") else "="
            if required:
                operation.required.append(flag)
    services = defaultdict(list)
    for operation in operations.values():
        services[operation.service].append(operation)
    for service, members in services.items():
        marked = credential_operations(awscli, service)
        for operation in members:
            operation.returns_credential = operation.name.replace("-", "") in marked
    return {name: members for name, members in services.items() if name not in HANDWRITTEN_SERVICES}


def wrapped(key: str, items: list[str]) -> str:
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > WIDTH - 2:
            lines.append("")
        lines[-1] += ", " + item if lines[-1] else item
    if len(lines) == 1:
        return f'{key} = "{lines[0]}"'
    return f'{key} = """\n  ' + "\n  ".join(lines) + '"""'


def command_table(words: str, effects: list[Effect]) -> str:
    tables = ["{ " + ", ".join(f"{key} = {json.dumps(value)}" for key, value in e.items()) + " }" for e in effects]
    return f'[commands."{words}"]\neffects = [{", ".join(tables)}]'


def packed(names: list[str]) -> Iterator[str]:
    """Joins names into keys of a readable length."""
    key = ""
    for name in names:
        if key and len(key) + len(name) > WIDTH * 2:
            yield key
            key = ""
        key += "|" + name if key else name
    if key:
        yield key


class Service:
    """Declares one service: patterns for its verbs, and a table for each operation that they would misjudge."""

    def __init__(self, name: str, operations: list[Operation], exceptions: Table, handwritten: Table) -> None:
        self.name = name
        self.exceptions = exceptions
        self.operations = [each for each in operations if f"{name} {each.name}" not in handwritten["commands"]]
        self.global_flags = set(re.findall(r"--([\w-]+)", handwritten["flags"]))
        self.is_main = name in exceptions["main_services"]

    def reads(self, operation: Operation) -> bool:
        named = operation.name == "wait" or operation.lookup(self.exceptions["reads"])
        return bool(named) and not operation.lookup(self.exceptions["not_reads"])

    def level(self, operation: Operation) -> str:
        for level, verbs in self.exceptions["verbs"].items():
            if any(operation.name.startswith(verb + "-") or operation.name == verb for verb in verbs):
                return str(level)
        return "unknown"

    def flags(self) -> list[str]:
        """Where operations disagree, a flag takes the most words, so that a value is never read as `help`."""
        wanted: set[str] = set()
        arities = defaultdict(set)
        for operation in self.operations:
            whole = self.is_main or self.reads(operation)
            wanted.update(operation.flags if whole else operation.required + operation.identifiers())
            for flag, arity in operation.flags.items():
                arities[flag].add(arity)
        return [f"--{flag}{max(arities[flag], key=len)}" for flag in sorted(wanted - self.global_flags)]

    def target(self, operations: list[Operation], count: int) -> str:
        flags = sorted({flag for each in operations for flag in each.identifiers()[:count]} - self.global_flags)
        return self.name + (" {" + " ".join("--" + flag for flag in flags) + "}" if flags else "")

    def change(self, level: str, target: str, takes_operands: bool = False) -> Effect:
        # `help` is only a request for help where it cannot be the name of a file.
        when = "!--generate-cli-skeleton" + ("" if takes_operands else " !$1=help")
        if self.name == "ec2":
            when += " !--dry-run|--no-dry-run"
        effect = {"do": "change", "when": when, "level": level, "object": target}
        return effect | {"says": "It cannot be undone."} if level == "irreversible" else effect

    def extras(self, operation: Operation) -> list[Effect]:
        effects = []
        secret = {"do": "secret", "object": f"credentials from {self.target([operation], 2)}"}
        if pattern := operation.lookup(self.exceptions["secret_when"]):
            effects.append(secret | {"when": self.exceptions["secret_when"][pattern]})
        elif operation.returns_credential or operation.lookup(self.exceptions["secrets"]):
            if not operation.lookup(self.exceptions["not_secrets"]):
                effects.append(secret)
        if operation.has_output_file:
            effects.append({"do": "write", "on": "$@"})
            if any(arity == "=..." for arity in operation.flags.values()):
                effects.append({"do": "unknown", "when": "!$@", "says": "Its output file cannot be told."})
        return effects

    def own_effects(self, operation: Operation) -> list[Effect] | None:
        """The effects of an operation that no pattern covers."""
        extras = self.extras(operation)
        if self.reads(operation):
            return [{"do": "query"}, *extras] if extras else None
        level = self.level(operation)
        loss = self.exceptions["losses"].get(f"{self.name} {operation.name}")
        named_like_read = any(fnmatchcase(operation.name, pattern) for pattern in READ_PATTERNS)
        in_depth = self.is_main and level == "irreversible"
        if not (extras or loss or named_like_read or operation.has_operands or in_depth):
            return None
        change = self.change(level, self.target([operation], 2), operation.has_operands)
        return [change | {"scope": loss[0], "says": loss[1]} if loss else change, *extras]

    def tables(self) -> Iterator[str]:
        flags = self.flags()
        yield f"[commands.{self.name}]" + ("\n" + wrapped("flags", flags) if flags else "")
        reads, writes = [*READ_PATTERNS, "help"], defaultdict(list)
        alike = defaultdict(list)
        for operation in self.operations:
            if effects := self.own_effects(operation):
                alike[json.dumps(effects)].append(operation.name)
            elif not self.reads(operation):
                writes[self.level(operation)].append(operation)
            elif not any(fnmatchcase(operation.name, pattern) for pattern in READ_PATTERNS):
                reads.append(operation.name)
        alike[json.dumps([{"do": "query"}])] = reads
        for shared, names in alike.items():
            yield from (command_table(f"{self.name} {key}", json.loads(shared)) for key in packed(names))
        for level, operations in sorted(writes.items()):
            verbs = self.exceptions["verbs"].get(level, [""])
            key = "|".join(verb + "*" for verb in verbs if any(each.name.startswith(verb) for each in operations))
            yield command_table(f"{self.name} {key}", [self.change(level, self.target(operations, 1))])


def declaration(awscli: Path) -> str:
    text = (SOURCES / "handwritten.toml").read_text(encoding="utf-8")
    handwritten = tomllib.loads(text)
    exceptions = tomllib.loads((SOURCES / "exceptions.toml").read_text(encoding="utf-8"))
    version = re.search(r"__version__ = '(.*)'", (awscli / "__init__.py").read_text(encoding="utf-8"))
    if not version:
        raise ValueError("its __init__.py states no version")
    parts = [
        "# Written by scripts/generate-aws-declaration.py. Edit the files in scripts/aws/ instead.\n"
        f'version = "{version[1]}"\n{text}'
    ]
    for name, operations in read_model(awscli).items():
        parts.append("\n".join(Service(name, operations, exceptions, handwritten).tables()) + "\n")
    return "\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the declaration of aws.")
    parser.add_argument("awscli", type=Path, help="the directory of awscli 2's Python package")
    awscli = parser.parse_args().awscli
    try:
        sys.stdout.write(declaration(awscli))
    except (OSError, ValueError, sqlite3.Error) as error:
        sys.exit(f"cannot generate from {awscli}: {error}")


if __name__ == "__main__":
    main()
