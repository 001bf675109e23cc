import hashlib
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
import trustme

from lrml_weka.data.catalogue import download
from lrml_weka.data.catalogue.benchmarks import ASLIB, BUNDLED, CATALOGUE, TIES, Entry, expand, fetch, locate
from lrml_weka.data.reading.datasets import load
from lrml_weka.errors import InputError

PUBLISHED = b"A1,L1,L2\r\n0.5,2,1\r\n"


@pytest.fixture(autouse=True)
def mirror(monkeypatch, tmp_path):
    """A loopback server with one small data set. It is the only address that these tests can reach."""
    state = SimpleNamespace(files={"/tiny-file.csv": PUBLISHED}, requests=[], busy=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append(self.path)
            self.send_response(503 if len(state.requests) <= state.busy else 200 if self.path in state.files else 404)
            self.end_headers()
            self.wfile.write(state.files.get(self.path, b""))

        def log_message(self, *_):
            pass

    entry = Entry("tiny", 1, 1, 2, "A", "tiny-file.csv", hashlib.sha256(PUBLISHED).hexdigest())
    monkeypatch.setitem(CATALOGUE, "tiny", entry)
    monkeypatch.setattr(download, "RETRY", download.RETRY.new(backoff_factor=0))
    with HTTPServer(("127.0.0.1", 0), Handler) as state.server:
        state.address = f"http://127.0.0.1:{state.server.server_port}"
        monkeypatch.setenv("LRML_DATA_MIRROR", state.address)
        monkeypatch.setenv("LRML_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=state.server.serve_forever, args=(0.01,), daemon=True).start()
        yield state
        state.server.shutdown()


def test_a_data_set_is_downloaded_once_and_quietly(mirror, capfd):
    assert locate("tiny") is None
    assert [load("tiny").name, load("Tiny").name] == ["tiny", "tiny"]
    assert locate("tiny").read_bytes() == PUBLISHED
    assert mirror.requests == ["/tiny-file.csv"]
    assert capfd.readouterr() == ("", "")


def test_a_damaged_cached_file_is_fetched_again(mirror):
    fetch("tiny").write_bytes(PUBLISHED[:-4])
    assert load("tiny").x.tolist() == [[0.5]]
    assert len(mirror.requests) == 2


def test_a_wrong_download_is_not_kept(mirror, tmp_path):
    mirror.files["/tiny-file.csv"] = b"<html>Sign in</html>"
    with pytest.raises(InputError, match="SHA-256"):
        fetch("tiny", folder=tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())


def test_the_mirror_argument_goes_before_the_variable(mirror):
    with pytest.raises(InputError, match="answered 404"):
        fetch("tiny", mirror=f"{mirror.address}/elsewhere/")
    assert mirror.requests == ["/elsewhere/tiny-file.csv"]


def test_offline_the_error_says_which_file_to_put_where(mirror, tmp_path):
    mirror.server.shutdown()
    mirror.server.server_close()
    with pytest.raises(InputError, match="no connection") as caught:
        load("tiny")
    assert f"Put tiny-file.csv into {tmp_path / 'cache' / 'datasets'}" in str(caught.value)


def test_a_local_copy_may_differ_in_line_ends_and_bom_only(mirror, saved, tmp_path, monkeypatch):
    monkeypatch.setenv("LRML_DATA_DIR", str(tmp_path))
    saved(b"\xef\xbb\xbf" + PUBLISHED.replace(b"\r", b""), "tiny-file.csv")
    assert load("tiny").x.tolist() == [[0.5]]
    saved(PUBLISHED.replace(b"0.5", b"0.6"), "tiny-file.csv")
    with pytest.raises(InputError, match="not the published tiny"):
        load("tiny")
    assert not mirror.requests


def test_a_mistyped_folder_or_name_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a folder"):
        locate("iris", tmp_path / "absent")
    with pytest.raises(InputError, match="the catalogue has"):
        locate("irs")


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_sets_need_no_download(name, mirror):
    assert len(load(name)) == CATALOGUE[name].rows
    assert not mirror.requests


def test_a_published_file_passes_its_checksum(mirror, kebi):
    mirror.files["/housing.csv"] = (kebi / "housing.csv").read_bytes()
    assert len(load("housing")) == 506


def test_a_busy_server_is_asked_again_but_not_for_ever(mirror, tmp_path):
    mirror.busy = 2
    assert fetch("tiny").read_bytes() == PUBLISHED
    assert len(mirror.requests) == 3
    mirror.busy = 100
    with pytest.raises(InputError, match="answered 503"):
        fetch("tiny", folder=tmp_path / "other")
    assert len(mirror.requests) == 7


def test_a_tls_failure_is_named(mirror, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with HTTPServer(("127.0.0.1", 0), mirror.server.RequestHandlerClass) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"https://127.0.0.1:{server.server_port}"
        with pytest.raises(InputError, match="TLS failed: the server's certificate is not trusted"):
            fetch("tiny", mirror=address)
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
        assert fetch("tiny", mirror=address).read_bytes() == PUBLISHED
        server.shutdown()


def test_all_and_all_ties_stand_for_their_sets():
    assert expand(["all-ties", "own.csv", "all"]) == [*TIES, "own.csv", *CATALOGUE]
    assert len(TIES) == 15


def test_a_set_with_ties_is_downloaded_beside_its_namesake(mirror, kebi):
    mirror.files = {f"/{file}": (kebi / file).read_bytes() for file in ("glass.csv", "ties/glass.csv")}
    assert load("ties-glass").ties.any()
    assert load("glass").ties is None
    assert locate("ties-glass").parent.name == "ties"


@pytest.mark.parametrize("name", TIES)
def test_the_sets_with_ties_are_read_as_published(name, kebi):
    data, entry = load(name, data_dir=kebi), TIES[name]
    assert (data.name, len(data), len(data.features), len(data.labels)) == (
        name,
        entry.rows,
        entry.features,
        entry.labels,
    )
    x, positions = np.hsplit(np.loadtxt(kebi / entry.file, delimiter=",", skiprows=1), [entry.features])
    np.testing.assert_array_equal(data.x, x)
    np.testing.assert_array_equal(data.relations, positions[:, :, None] < positions[:, None, :])
    assert data.preferences.known.sum() == entry.rows * entry.labels * (entry.labels - 1)


@pytest.fixture
def served_scenarios(mirror, shared):
    folder = shared / "aslib"
    files = [file for name in ("CPMP-2015", "CSP-Minizinc-Time-2016") for file in (folder / name).iterdir()]
    mirror.files = {f"/{file.relative_to(folder).as_posix()}": file.read_bytes() for file in files}
    return mirror


def test_all_aslib_stands_for_the_scenarios():
    assert expand(["all-aslib"]) == list(ASLIB)
    assert len(ASLIB) == 20


def test_scenarios_are_downloaded_once_with_or_without_feature_costs(served_scenarios):
    for _ in range(2):
        assert load("CPMP-2015").truth.values.charged is None
        assert load("csp-minizinc-time-2016").truth.values.charged is not None
    assert sorted(served_scenarios.requests) == sorted(served_scenarios.files)


def test_a_cached_scenario_that_lost_a_file_is_fetched_again(served_scenarios):
    (fetch("cpmp-2015") / "cv.arff").unlink()
    assert load("cpmp-2015").folds.max() == 9


@pytest.mark.parametrize(("content", "cause"), [(b"<html>", "SHA-256"), (None, r"cv\.arff \(the server answered 404")])
def test_no_part_of_a_faulty_scenario_is_kept(served_scenarios, tmp_path, content, cause):
    del served_scenarios.files["/CPMP-2015/cv.arff"]
    served_scenarios.files |= {"/CPMP-2015/cv.arff": content} if content else {}
    with pytest.raises(InputError, match=cause):
        fetch("cpmp-2015", folder=tmp_path / "out")
    assert not [path for path in (tmp_path / "out").rglob("*") if path.is_file()]


def test_a_local_scenario_may_differ_in_line_ends_only(served_scenarios, tmp_path):
    runs = fetch("cpmp-2015", folder=tmp_path) / "algorithm_runs.arff"
    served_scenarios.requests.clear()
    runs.write_bytes(runs.read_bytes().replace(b"\n", b"\r\n"))
    assert len(load("cpmp-2015", data_dir=tmp_path)) == 527
    runs.write_bytes(runs.read_bytes().replace(b"memout", b"ok"))
    with pytest.raises(InputError, match="not the published cpmp-2015"):
        load("cpmp-2015", data_dir=tmp_path)
    assert not served_scenarios.requests
