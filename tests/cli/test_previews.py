"""When a preview may run, and what its failure leaves. Small scripts stand in for the clients."""

import json

import pytest

from support.hooks import Conversation
from support.systems import count_of, words_of

DELETE = "kubectl delete namespace shop"


def stand_in(space, name, script):
    program = f'#!/bin/sh\necho "$PWD $AWS_PROFILE $*" >> ~/calls\n{script}\n'
    space.write(space.home / "bin" / name, program).chmod(0o755)
    space.env["PATH"] = f"{space.home}/bin:/usr/bin:/bin"


def calls(space):
    path = space.home / "calls"
    return path.read_text().splitlines() if path.exists() else []


def preview(space, command):
    return json.loads(space.heed("check", "--preview", "--json", "-c", command).stdout)


def test_a_plain_check_asks_no_client(space):
    stand_in(space, "kubectl", "exit 1")
    assert "Not measured" not in words_of(space.check(DELETE)) and not calls(space)


def test_a_failure_keeps_the_verdict_and_gives_the_reason(space):
    stand_in(space, "kubectl", "echo 'error: no route to the cluster' >&2; exit 1")
    report = preview(space, DELETE)
    assert (report["tier"], report["danger"]["level"], report["danger"]["source"]) == ("L2", "irreversible", "catalog")
    assert count_of(report) == (None, False) and "no route to the cluster" in report["danger"]["description"]
    assert not [call for call in calls(space) if " delete " in call or "dry-run" in call]


def test_a_missing_client_is_the_reason(space):
    space.env["PATH"] = str(space.home)
    assert "kubectl is not installed" in words_of(preview(space, DELETE))


def test_it_runs_in_the_directory_and_with_the_variables_of_the_call(space):
    stand_in(space, "kubectl", "exit 1")
    preview(space, f"name=shop; cd docs && AWS_PROFILE=blue timeout 9 {DELETE} --context c > out.log")
    assert calls(space) and all(call.startswith(f"{space.project}/docs blue --context=c ") for call in calls(space))


@pytest.mark.parametrize("command", [
    'kubectl delete namespace "$name"',
    f"{DELETE} --undeclared",
    f"{DELETE} --kubeconfig own.yaml",
    f"KUBECONFIG=own.yaml {DELETE}",
    f"PYTHONPATH=. {DELETE}",
    f"PATH=/usr/bin:$PATH {DELETE}",
    f"env -i {DELETE}",
    f"sudo {DELETE}",
    f"bash -lc '{DELETE}'",
    f"ssh other {DELETE}",
    f"kubectl config use-context other && {DELETE}",
    f"cp README.md ~/config; {DELETE}",
    f"undeclared; {DELETE}",
    "echo '{}' > list.txt; kubectl delete -f list.txt",
    "kubectl delete -f https://example.com/app.yaml",
])
def test_no_client_runs_on_what_heed_cannot_vouch_for(space, command):
    stand_in(space, "kubectl", "exit 1")
    report = preview(space, command)
    assert not calls(space) and count_of(report)[0] is None and "Not measured" in words_of(report)


def test_an_untrusted_declaration_cannot_start_a_preview(space):
    stand_in(space, "ls", "exit 1")
    space.write(".heed/tools/ls.toml", """
        tool = "ls"
        version = "1"
        effects = [{ do = "change", level = "irreversible", object = "it", preview = "volume-prune" }]
        examples = { ls = "L2 irreversible" }""")
    assert preview(space, "ls")["tier"] == "L2" and not calls(space)


def test_descriptions_come_from_the_catalog_and_the_plan(space):
    before = {"aws_instance.web": {}, "aws_s3_bucket.logs": {"force_destroy": True},
              "aws_db_instance.main": {"skip_final_snapshot": True, "deletion_protection": False, "note": "private"}}
    space.write("shown.json", json.dumps({"format_version": "1.2", "resource_changes": [
        {"address": address, "type": address.split(".")[0], "change": {"actions": ["delete"], "before": values}}
        for address, values in before.items()]}))
    space.write(".terraform/terraform.tfstate",
                json.dumps({"backend": {"type": "s3", "config": {"bucket": "prod-state", "secret_key": "private"}}}))
    stand_in(space, "terraform", 'case $1 in plan) echo plan > "${5#-out=}";; show) cat shown.json;; esac')
    space.configure(f'trusted_workspaces = ["{space.project}"]\nproduction = ["*prod*"]')
    report = preview(space, "terraform destroy")
    web, logs, main = (change["change"]["danger"] for change in report["resource_changes"])
    assert "instance-store data is permanently lost" in web["description"] and web["scope"] == "resource"
    assert "force_destroy is on" in logs["description"]
    assert "No final snapshot" in main["description"] and "protection is off" in main["description"]
    assert report["operations"][0]["environment"] == "default (s3 backend prod-state)"
    assert report["operations"][0]["production"] and "private" not in json.dumps(report)


@pytest.mark.parametrize("api, gone", [("1.41", ["anonymous", "named"]), ("1.42", ["anonymous"])])
def test_newer_docker_spares_named_volumes(space, api, gone):
    volumes = [{"Name": "named"}, {"Name": "anonymous", "Labels": {"com.docker.volume.anonymous": ""}}]
    stand_in(space, "docker", f"""case "$1 $2" in
        version*) echo '{json.dumps({"Client": {"ApiVersion": api}})}';;
        "volume ls") printf 'named\\nanonymous\\n';;
        "volume inspect") echo '{json.dumps(volumes)}';;
        esac""")
    assert preview(space, "docker volume prune")["operations"][0]["sample"] == gone
    assert count_of(preview(space, "docker volume prune --all"))[0] == 2


def test_a_hook_previews_if_there_is_time(space):
    stand_in(space, "aws", """case $2 in list-*) echo '[["a", 1, "x"], ["b", 2, "y"]]';; esac""")
    assert "2 objects (3 B)" in Conversation(space, "codex").shell("aws s3 rm s3://logs --recursive").reason


@pytest.mark.parametrize("command", [DELETE, "terraform destroy"])
def test_a_hook_leaves_slow_previews_and_terraform_to_heed_run(space, command):
    stand_in(space, command.split()[0], "sleep 20")
    space.trust()
    answer = Conversation(space, "claude").shell(command)
    assert answer.denied and f"heed run --dry-run -c '{command}'" in answer.reason
    assert bool(calls(space)) == (command == DELETE)
