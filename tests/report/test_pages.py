import pandas as pd

from lrml_weka import describe, read_dataset


def test_a_control_character_in_a_name_is_shown_as_its_code(tmp_path):
    frame = pd.DataFrame({"rank:a\x1b[2J": [1, 1, 2], "rank:b\u202ec\x07": [2, 2, 1], "x\x7f": [1, 2, 3]})
    describe(read_dataset(frame)).save(tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not set(page) & set("\x1b\u202e\x07\x7f")
    assert r"a\x1b[2J" in page
