"""Previews, against the least that the user's own client needs to find out the same. Nothing is deleted."""

import importlib
import json
import subprocess
import sys
from typing import Any

from harness import BUILD, HEED, ROOT

OBJECTS = 1000
RESOURCES = 100


def compare(box: Any, title: str, baseline: str, command: str, count: int, target: float) -> None:
    found = box.preview(command)["danger"]["affected_resource_count"]
    if found != count:
        raise SystemExit(f"heed counted {found} for {command}, not {count}")
    subjects = [{"argv": argv, "env": [f"{name}={value}" for name, value in box.env.items()],
                 "cwd": str(box.project), "stdin": "/dev/null"}
                for argv in (["/bin/sh", "-ec", baseline], [HEED, "check", "--preview", "--json", "-c", command])]
    plain, heed = json.loads(box.sh(str(BUILD / "time_processes"), timeout=900,
                                    stdin=json.dumps({"rounds": 7, "subjects": subjects})))
    if (plain["exit_codes"], heed["exit_codes"]) != ([0], [75]):
        raise SystemExit(f"unexpected exit statuses: {plain}, {heed}")
    ratio = heed["median_nanoseconds"] / plain["median_nanoseconds"]
    print(f"\n{title} (medians of 7 interleaved runs)\n"
          f"  the client  {1:6.2f}x  {plain['median_nanoseconds'] / 1e6:9.2f} ms\n"
          f"  heed        {ratio:6.2f}x  {heed['median_nanoseconds'] / 1e6:9.2f} ms"
          f"  target: {target:g}x {'met' if ratio <= target else 'MISSED'}", flush=True)


def kubernetes(box: Any) -> None:
    items = [{"apiVersion": "v1", "kind": ("ConfigMap", "Secret", "ServiceAccount")[number % 3],
              "metadata": {"name": f"object-{number}"}} for number in range(OBJECTS)]
    box.sh("kubectl create namespace big; kubectl create -n big -f -", timeout=900,
           stdin=json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    kinds = box.sh("kubectl api-resources --namespaced --verbs=list,delete -o name | grep -v ^events").split()
    compare(box, f"A namespace of {OBJECTS:,} objects, against one kubectl get",
            f"kubectl get {','.join(kinds)} -n big -o name", "kubectl delete namespace big", OBJECTS, 2)


def terraform(box: Any) -> None:
    box.env["CHECKPOINT_DISABLE"] = "1"
    box.write("main.tf", f'resource "terraform_data" "each" {{ count = {RESOURCES} }}')
    box.sh("terraform init; terraform apply -auto-approve")
    compare(box, f"Destroying {RESOURCES} resources, against plan and show",
            "terraform plan -destroy -out p; terraform show -json p", "terraform destroy", RESOURCES, 1.2)


def main() -> None:
    # The servers are those of the system tests.
    sys.path.append(str(ROOT / "tests"))
    systems, cluster = (importlib.import_module(f"support.{name}") for name in ("systems", "cluster"))
    for name in ("kubernetes", "terraform"):
        subprocess.run([ROOT / "tests/system" / name / "install"], check=True)
    with systems.sandbox("kubernetes") as box:
        cluster.start_cluster(box, controllers=False)
        kubernetes(box)
    with systems.sandbox("terraform") as box:
        terraform(box)


if __name__ == "__main__":
    main()
