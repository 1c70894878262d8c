"""Previews with the real Podman, and with the Docker and Compose clients speaking to it."""

import pytest

from support.systems import count_of, sandbox, words_of

CREATE = "podman create --network none --pull never"
IMAGE = "localhost/blank:1 /bin/true"


@pytest.fixture(scope="module")
def engine():
    with sandbox("containers") as box:
        storage = box.write(box.root / "storage.conf",
                            '[storage]\ndriver = "vfs"\ngraphroot = "/dev/shm/store"\nrunroot = "/run/store"\n')
        settings = box.write(box.root / "containers.conf", """
            [containers]
            cgroups = "disabled"
            [network]
            network_config_dir = "/run/networks"
            [engine]
            cgroup_manager = "cgroupfs"
            events_logger = "file"
            """)
        box.env.update(CONTAINERS_STORAGE_CONF=str(storage), CONTAINERS_CONF=str(settings),
                       DOCKER_HOST="unix:///run/api.sock")
        box.serve("podman system service --time 0 $DOCKER_HOST")
        box.wait_for("docker version")
        yield box


@pytest.fixture
def box(engine):
    engine.sh(f"""
        podman rm --all --force && podman volume rm --all --force
        tar -c README.md | podman import - localhost/blank:1
        podman volume create loose && podman volume create --label keep=no labelled
        {CREATE} --name stopped -v used:/data {IMAGE}""")
    return engine


def volumes(box):
    return set(box.sh("podman volume ls --quiet").split())


@pytest.mark.parametrize("command, names", [
    ("podman volume prune -f", {"loose", "labelled"}),
    ("docker volume prune -f --filter label=keep=no", {"labelled"}),
    ("docker volume rm loose", {"loose"}),
    ("podman volume rm --force used lab", {"used", "labelled"}),
    ("podman system prune -af --volumes", {"loose", "labelled", "used"}),
])
def test_the_volumes_named_are_those_that_go(box, command, names):
    report, gone = box.carry_out(command, lambda: volumes(box))
    assert gone == names == set(report["operations"][0]["sample"]) and count_of(report) == (len(gone), True)


def test_pruning_containers_counts_the_stopped_ones(box):
    report, gone = box.carry_out("podman container prune -f", lambda: set(box.sh("podman ps -aq").split()))
    assert count_of(report)[0] == len(gone) == 1 and "stopped" in words_of(report)


def test_compose_takes_its_own_volumes_and_no_external_one(box):
    box.write("compose.yaml", """
        name: shop
        services:
          db: {image: "localhost/blank:1", network_mode: none, volumes: ["data:/data", "loose:/more"]}
        volumes:
          data: {}
          loose: {external: true}
        """)
    box.sh("podman volume create --label com.docker.compose.project=shop "
           "--label com.docker.compose.volume=data shop_data")
    report, gone = box.carry_out("docker-compose down -v", lambda: volumes(box))
    assert gone == {"shop_data"} == set(report["operations"][0]["sample"])


def test_a_new_volume_changes_the_plan(box):
    box.assert_plan_changes("podman volume prune -f", lambda: box.sh("podman volume create late"))
