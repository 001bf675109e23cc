from pathlib import Path

import yaml


def test_one_service_builds_the_image_and_none_pulls_it():
    services = yaml.safe_load((Path(__file__).parents[1] / "docker" / "compose.yaml").read_bytes())["services"]
    assert {service["image"] for service in services.values()} == {"lrml"}
    policies = sorted(("build" in service, service["pull_policy"]) for service in services.values())
    assert policies == [(False, "never"), (False, "never"), (True, "build")]
