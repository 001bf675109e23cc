"""The thesis's numbers on a JVM whose `exp` and `log` are fdlibm's, as on ARM."""

import json

import pytest
from processes import LRML, run

FDLIBM = "-XX:+UnlockDiagnosticVMOptions -XX:-UseLibmIntrinsic"


def replicated(kebi, engine):
    command = [*LRML, "replicate", "--datasets", "housing", "--tables", 15, "--engine", engine, "--json"]
    out, err = run([*command, "--data-dir", kebi], JAVA_TOOL_OPTIONS=FDLIBM)
    assert "--engine fast" in err
    assert "linux/amd64" in err
    result = json.loads(out)
    assert result["environment"]["arithmetic"] == "fdlibm"
    return result["cells"]


@pytest.mark.slow
def test_fast_forests_are_exact(kebi):
    assert [cell["verdict"] for cell in replicated(kebi, "fast")] == ["exact"] * 6


@pytest.mark.slow
def test_mulans_differing_cells_carry_their_cause_and_fail_nothing(kebi):
    differing = [cell for cell in replicated(kebi, "mulan") if cell["verdict"] != "exact"]
    assert differing
    assert {(cell["verdict"], cell["cause"], cell["explained"]) for cell in differing} == {
        ("differs", "arithmetic", True)
    }


@pytest.mark.parametrize(
    ("table", "engine", "gap", "status"),
    [(2, "fast", "0.0010", 0), (2, "fast", "0.0011", 1), (3, "mulan", "0.0001", 0), (3, "fast", "0.0001", 1)],
)
@pytest.mark.slow
def test_what_the_arithmetic_can_explain(table, engine, gap, status):
    script = (
        "import decimal, runpy\n"
        "from lrml_weka.thesis import published\n"
        f"rows = published.figures()['tables']['{table}']\n"
        "first, _, rest = rows['iris'].partition(' ')\n"
        f"rows['iris'] = f'{{decimal.Decimal(first) + decimal.Decimal(\"{gap}\")}} {{rest}}'\n"
        "runpy.run_module('lrml_weka', run_name='__main__')"
    )
    flags = ["--datasets", "iris", "--tables", table, "--engine", engine]
    out, _ = run([LRML[0], "-c", script, "replicate", *flags], status=status, JAVA_TOOL_OPTIONS=FDLIBM)
    assert "5 exact, 1 differs" in out
