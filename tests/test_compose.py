from pathlib import Path

import yaml

DOCKER = Path(__file__).parents[1] / "docker"
COMPOSE = yaml.safe_load((DOCKER / "compose.yaml").read_bytes())


def test_one_service_builds_the_image_and_none_pulls_it():
    services = COMPOSE["services"]
    assert {service["image"] for service in services.values()} == {"lrml"}
    policies = sorted(("build" in service, service["pull_policy"]) for service in services.values())
    assert policies == [(False, "never"), (False, "never"), (True, "build")]


def test_the_job_starts_through_the_script_that_gives_up_root():
    job = COMPOSE["services"]["lrml"]
    mounted = {target: source for source, target, *_ in (volume.split(":") for volume in job["volumes"])}
    assert (DOCKER / mounted[job["entrypoint"][1]]).samefile(DOCKER / "as-owner")
    assert [name for name, service in COMPOSE["services"].items() if "user" in service] == ["lrml"]
