"""Every CSV sample gives the same data set from a data frame as from its file."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from lrml_weka.data.loading import read_dataset
from lrml_weka.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::lrml_weka.errors.LrmlWarning")
SAMPLES = Path(__file__).parent / "samples"
W = "bus,bike,train,walk"
ARENA = {"pairs": "model_a,model_b,winner"}
Q4 = {"labels": "Q4_*"}
LISTS = {"labels": "ranking", "values": "choices"}
TIERS = {"labels": "tiny,mid,huge", "values": "scores"}
#: A sample that is not here takes no keyword.
KEYWORDS = {
    "arena-bothbad": ARENA,
    "arena-one-hot": {"pairs": "model_a,model_b,winner_model_a,winner_model_b", "ignore": "winner_tie"},
    "average-row": {"labels": "a,b,c", "values": "scores", "id": "name"},
    "bracket-lists": LISTS,
    "bracket-names": LISTS,
    "case-variants": {"text": "village"},
    "choice-codes": {"labels": "Q4[*]", "values": "choices"},
    "choice-columns": {"labels": "choice *", "values": "choices"},
    "did-not-finish": {"labels": "Ashby,Brill,Corfe,Deal", "na": "DNF"},
    "google-grid": {"labels": "Order these*"},
    "id-columns": {**Q4, "id": "ResponseId", "ignore": "StartDate,Duration*,Finished"},
    "long": {"id": "trip", "long": "way,rank"},
    "long-blank-id-part": {"id": "batch,additive", "long": "flour,score", "values": "scores"},
    "long-label-features": {"id": "trip", "long": "way,place", "per_label": "fare"},
    "long-replicates": {"id": "site", "long": "variety,tonnes", "values": "scores", "ignore": "plot"},
    "long-two-label-columns": {"id": "batch", "long": "flour,oven,score", "values": "scores"},
    "long-yes-no": {"id": "trip", "long": "way,taken", "values": "scores"},
    "msforms": {"labels": "Order these", "id": "ID"},
    "no-header-orders": {"no_header": True, "labels": 3},
    "no-header-positions": {"no_header": True, "labels": [3, 4, 5, 6]},
    "none-as-choice": {"labels": "first,second,third", "values": "choices", "na": "None,-"},
    "odk-rank": {"labels": "fruit_rank", "values": "choices"},
    "one-choice": {"labels": "taken", "values": "choices"},
    "pairs-two-scores": {"pairs": "home,away,home_goals,away_goals"},
    "pairwise-log": ARENA,
    "percent": {"labels": "red,green,blue", "values": "scores"},
    "prompt-only": {**TIERS, "text": "prompt"},
    "qualtrics": Q4,
    "qualtrics-display-order": Q4,
    "qualtrics-legacy": {"labels": "Q2_*"},
    "qualtrics-other-text": Q4,
    "qualtrics-v-columns": Q4,
    "repeated-header": {"pairs": "winner,loser"},
    "runtimes": {"labels": W, "values": "costs"},
    "surveymonkey": {"labels": W, "id": "Respondent ID"},
    "tick-boxes": {"labels": W, "id": "Respondent ID"},
    "true-false": TIERS,
    "two-files-times": {
        "labels": "greedy,exact,anneal",
        "values": "costs",
        "features": SAMPLES / "two-files-features.csv",
    },
    "votes": {"labels": W, "values": "scores"},
    "winner-leak": {"labels": "red,blue,gold,teal,pink", "values": "scores"},
    "winner-or-column": {"pairs": "A,B,winner"},
    "zero-based": {"labels": W, "values": "costs"},
    "zero-unranked": {"labels": "fig,kiwi,lime,plum", "na": 0},
}
#: With their causes. The others have no rankings as they stand.
REFUSED = {"average-row": "row of", "winner-or-column": "'A'"}
REFUSED |= dict.fromkeys(["best-worst", "tricot", "dates-new", "id-columns-new", "two-files-features"], "no rankings")


@pytest.mark.parametrize("dtype", [None, str], ids=["typed", "text"])
@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.csv")), ids=lambda path: path.stem)
def test_a_frame_reads_as_its_file(path, dtype):
    keywords = KEYWORDS.get(path.stem, {})
    frame = pd.read_csv(path, header=None if keywords.get("no_header") else 0, dtype=dtype)
    if path.stem in REFUSED:
        for source in (path, frame):
            with pytest.raises(InputError, match=REFUSED[path.stem]):
                read_dataset(source, **keywords)
    else:
        expected, found = read_dataset(path, **keywords), read_dataset(frame, **keywords)
        assert found.schema == expected.schema
        assert found.schema.per_label == expected.schema.per_label
        assert replace(found, name=path.stem, schema=expected.schema).fingerprint == expected.fingerprint
