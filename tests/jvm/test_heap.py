"""The default heap of a worker process."""

import json

import pytest
from processes import run_script

ASK = "from lrml_weka.jvm.environment import heap_bytes\n"


def test_joblibs_workers_share_what_one_process_would_get(tmp_path):
    script = f"""{ASK}
from joblib import Parallel, delayed
print([heap_bytes(), *Parallel(n_jobs=3)([delayed(heap_bytes)()])])"""
    alone, worker = json.loads(run_script(tmp_path, script, LRML_HEAP="")[0])
    assert worker == pytest.approx(alone / 3, rel=0.05)


def test_the_heap_fits_under_a_dask_workers_limit(tmp_path):
    script = f"""{ASK}
from distributed import Client
loopback = dict(host="127.0.0.1", protocol="tcp://", dashboard_address="127.0.0.1:0")
with Client(processes=False, n_workers=1, memory_limit="2GiB", **loopback) as client:
    print(client.submit(heap_bytes).result())"""
    assert 0.3 < int(run_script(tmp_path, script, LRML_HEAP="")[0]) / (2 << 30) < 0.6
