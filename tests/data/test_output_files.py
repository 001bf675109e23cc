import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lrml_weka.files import replacing, write_text

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="pipes, links and modes as POSIX has them")


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_text)
        write_text(pipe, "new")
    assert received.result() == "new"
    assert pipe.is_fifo()


def test_a_device_is_written_to():
    terminal, device = os.openpty()
    write_text(Path(os.ttyname(device)), "new")
    assert os.read(terminal, 10) == b"new"
    for descriptor in (terminal, device):
        os.close(descriptor)


def test_a_symbolic_link_is_followed_and_permissions_stay(saved, tmp_path):
    (target := saved("old", "elsewhere/target")).chmod(0o640)
    (tmp_path / "link").symlink_to(target)
    write_text(tmp_path / "link", "new")
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("new", 0o640)
    assert (tmp_path / "link").samefile(target)


def test_a_backup_made_of_hard_links_keeps_its_content(saved, tmp_path):
    (backup := saved("old", "elsewhere/target")).chmod(0o640)
    (link := tmp_path / "link").hardlink_to(backup)
    write_text(link, "new")
    assert (backup.read_text(), link.read_text(), stat.S_IMODE(link.stat().st_mode)) == ("old", "new", 0o640)


def test_a_private_file_is_never_readable_on_its_way(saved):
    (path := saved("old")).chmod(0o600)
    with replacing(path) as scratch:
        scratch.write_text("new")
        assert stat.S_IMODE(scratch.stat().st_mode) == 0o600


def test_a_new_file_has_the_usual_permissions(saved, tmp_path):
    write_text(tmp_path / "new", "new")
    assert (tmp_path / "new").stat().st_mode == saved("usual").stat().st_mode
