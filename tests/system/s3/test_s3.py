"""Previews with the real AWS client, against moto."""

import re

import pytest

from support.systems import count_of, sandbox, words_of

ENDPOINT = "http://127.0.0.1:15000"
AWS = f"aws --endpoint-url {ENDPOINT}"


@pytest.fixture(scope="module")
def box():
    with sandbox("s3") as box:
        box.serve("moto_server -H 127.0.0.1 -p 15000")
        box.env.update(AWS_EC2_METADATA_DISABLED="true", AWS_ACCESS_KEY_ID="testing", AWS_SECRET_ACCESS_KEY="testing",
                       AWS_DEFAULT_REGION="us-east-1", PATH="/usr/bin:/bin")
        box.wait_for("exec 3<>/dev/tcp/127.0.0.1/15000")
        yield box


def request(box, method, path, body=""):
    """Quicker than the client, and independent of it."""
    return box.sh(f"""curl -sS -X {method} '{ENDPOINT}/{path}' -H 'Content-Type: text/plain' --data-binary @- \
                      -H 'Authorization: AWS4-HMAC-SHA256 Credential=testing/0/us-east-1/s3/aws4_request'""",
                  stdin=body)


def fill(box, bucket, *keys):
    for path in [bucket, *(f"{bucket}/{key}" for key in keys)]:
        request(box, "PUT", path, "12345" if "/" in path else "")


def keys_in(box, bucket):
    return set(re.findall("<Key>(.*?)</Key>", request(box, "GET", bucket)))


def test_a_prefix_is_a_folder_and_filters_apply(box):
    fill(box, "logs", "app/a.txt", "app/deep/b.txt", "app/c.gz", "app/keep.gz", "app-old/d.txt")
    report, gone = box.carry_out(f"{AWS} s3 rm s3://logs/app --recursive --exclude '*.gz' --include 'c*'",
                                 lambda: keys_in(box, "logs"))
    assert count_of(report) == (len(gone), True) == (3, True) and set(report["operations"][0]["sample"]) == gone
    assert report["danger"]["level"] == "irreversible" and "15 B" in words_of(report)


def test_removing_a_bucket_counts_its_objects(box):
    fill(box, "whole", "a", "b/c")
    report, gone = box.carry_out(f"{AWS} s3 rb s3://whole --force", lambda: keys_in(box, "whole"))
    assert count_of(report)[0] == len(gone) == 2


def test_versioning_makes_it_reversible_and_keeps_the_bucket(box):
    fill(box, "kept")
    request(box, "PUT", "kept?versioning",
            "<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>")
    fill(box, "kept", "a", "b")
    command = f"{AWS} s3 rb s3://kept --force"
    report = box.preview(command)
    danger = report["danger"]
    assert (danger["level"], danger["affected_resource_count"], danger["unrecoverable_count"]) == ("reversible", 2, 0)
    assert report["tier"] == "L2" and "will fail" in words_of(report)
    assert box.run("bash", "-c", command).returncode != 0
    assert not keys_in(box, "kept") and keys_in(box, "kept?versions") == {"a", "b"}


def test_a_sync_deletes_what_its_source_lacks(box):
    fill(box, "site", "www/index.html", "www/old.html", "www/old.map", "other")
    box.write("public/index.html", "new")
    report, gone = box.carry_out(f"{AWS} s3 sync public s3://site/www --delete --exclude '*.map'",
                                 lambda: keys_in(box, "site"))
    assert gone == {"www/old.html"} and count_of(report)[0] == 1 and "replaces up to 1" in words_of(report)
    fill(box, "mirror", "index.html", "extra")
    assert box.preview(f"{AWS} s3 sync s3://site/www s3://mirror --delete")["operations"][0]["sample"] == ["extra"]


def test_a_new_object_changes_the_plan(box):
    fill(box, "busy", "a")
    box.assert_plan_changes(f"{AWS} s3 rm s3://busy --recursive", lambda: fill(box, "busy", "b"))
