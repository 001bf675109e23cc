"""A user's program, written against release 0.1.0. It uses every released name, argument, flag and JSON key.

`printed.txt` is what that release printed. Neither file may change. Run it in an empty folder.
"""

import contextlib
import hashlib
import io
import json
import os
import pickle
import shlex
import sys
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
from distributed import LocalCluster
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import lrml_weka
from lrml_weka import (
    EnsembleRanker,
    InputError,
    LabelRankingForest,
    LrmlError,
    MallowsRanker,
    MulanKFold,
    MultiLabelRanker,
    PairwiseRanker,
    PlackettLuceRanker,
    RunError,
    format_order,
    load_dataset,
    load_model,
    save_model,
    scorer,
)

KEYS = """abstained_rows abstentions allowed available base cells checks checksum complete completeness confidences
corrected corrected_p correctness cost critical_difference curve dataset datasets decoder deviation difference differs
engine errors exact failed features file files first first_row fold folds format_version friedman kendall_tau kernels
kind labels learner measure measured missing_values model models models_per_fold name new not-run ok order p pairs
pairwise pairwise_test partial passed planned predictions preferences printed product protocol protocols published
ranker rankers rankings reimplementations repeat results ridge row rows run runs second sections selection sha256
significant slides statistic stored_folds table tables target thesis threshold top trees undone_by_closure unranked
values verdict verdicts"""
#: Their own keys are the user's names.
WHOLE = ("average_ranks", "labels")
#: What these hold depends on the machine and the build.
PRESENT = {
    "environment": "command data engine jars java kernels lrml_weka mulan platform python weka",
    "understood": "format encoding",
}


def released(value, key=None):
    if isinstance(value, float):
        return round(value, 10) + 0.0
    if isinstance(value, list):
        return [released(entry) for entry in value]
    if not isinstance(value, dict):
        return value
    if key in PRESENT:
        return [name for name in PRESENT[key].split() if name in value]
    known = {*KEYS.split(), *WHOLE, *PRESENT}
    return {name: released(value[name], name) for name in sorted(value) if key in WHOLE or name in known}


def show(name, value):
    text = json.dumps(released(value.tolist() if isinstance(value, np.ndarray) else value, name))
    print(f"  {name}: {text if len(text) < 130 else hashlib.sha256(text.encode()).hexdigest()[:16]}")


def lrml(line):
    """The installed command, in this process."""
    main = entry_points(group="console_scripts")["lrml"].load()
    sys.argv, out, leave, os._exit = ["lrml", *shlex.split(line)], io.StringIO(), os._exit, sys.exit
    try:
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(io.StringIO()):
            main()
    except SystemExit as done:
        print(f"lrml {line.split(' --scheduler')[0]} -> {done.code}")
    finally:
        os._exit = leave
    return out.getvalue()


def lrml_json(line):
    found = json.loads(lrml(f"{line} --json"))
    for name, value in released(found).items():
        show(name, value)


def rankers():
    X, y = load_dataset("wine", labels=None, xml=None)
    reading = {"decoder": "acyclic", "threshold": 0.6, "protocol": "corrected"}
    weka = {"ridge": 0.5, "trees": 7, "weka": "thesis", "engine": "mulan", "n_jobs": 1}
    for ranker in (
        MultiLabelRanker(),
        MultiLabelRanker("cc", base="logistic", chain=[5, 4, 3, 2, 1, 0], **weka, **reading),
        MultiLabelRanker(learner="clr", engine="fast", decoder="transitive", protocol="thesis"),
        MultiLabelRanker("meka.classifiers.multilabel.CC", base="weka.classifiers.trees.J48", decoder="total"),
        *(MultiLabelRanker(learner, base="logistic", ridge=1) for learner in ("ecc", "lp", "rakel", "ps")),
        PairwiseRanker(base="forest", voting="binary", **weka, **reading),
        LabelRankingForest(trees=5, depth=3, target="ranking", seed=2, **reading),
        EnsembleRanker(),
        EnsembleRanker(ranker=MallowsRanker(), members=3, seed=2, **reading),
        MallowsRanker(neighbours=5, **reading),
    ):
        print(type(ranker).__name__)
        ranker = clone(ranker).fit(X[::2], y[::2])
        save_model(ranker, "model.lrml")
        ranker = pickle.loads(pickle.dumps(load_model(path="model.lrml")))
        for method in (ranker.predict, ranker.predict_relations, ranker.predict_pair_confidences):
            show(method.__name__, method(X=X[1::2]))
        show("score", ranker.score(X=X[1::2], y=y[1::2]))
    local = PlackettLuceRanker(neighbours=5, **reading).fit(X=X, y=y).set_params(decoder="total", threshold=None)
    print(local.labels_, local.n_features_in_, local.feature_names_in_[0], local.features_[0].name)
    relation = local.predict_relations(X)[0]
    print(format_order(relation=relation, labels=local.labels_), format_order(relation, "abc", plain=True))
    for measure in ("correctness", "completeness", "product", "kendall_tau"):
        cv = MulanKFold(n_splits=3, seed=2)
        show(measure, cross_val_score(MultiLabelRanker(), X, y, cv=cv, scoring=scorer(measure=measure)))
    try:
        MultiLabelRanker(trees=0).fit(X, y)
    except InputError as error:
        print(isinstance(error, LrmlError), isinstance(error, ValueError), issubclass(RunError, RuntimeError))
    print(isinstance(lrml_weka.__version__, str))


def files():
    for to, name in {"mulan": "m.arff", "meka": "k.arff", "xarff": "x.xarff", "order-csv": "o.csv"}.items():
        lrml_json(f"transform iris --to {to} --out {name} --data-dir .")
        show("text", Path(name).read_text(encoding="utf-8"))
    lrml_json("transform m.arff --xml m.xml --decoder acyclic --threshold 0.5 --to csv --out p.csv")
    lrml_json("transform p.csv --labels L1,L2,L3 --to csv --out q.csv")
    lrml_json("inspect p.csv --labels L1,L2,L3 --folds 3 --data-dir .")
    lrml_json("inspect m.arff --xml m.xml")
    show("y", load_dataset(source="p.csv", labels=["L3", "L2", "L1"])[1].to_numpy())
    show("X", load_dataset(Path("m.arff"), xml="m.xml")[0].to_numpy())
    lrml_json("datasets generate p.csv --type b --labels A1,A2 --scale --to order-csv --out b.csv")
    lrml_json("datasets generate p.csv --type a --labels L1 --out a.xarff")
    show("generated", [Path(name).read_text(encoding="utf-8") for name in ("a.xarff", "b.csv")])
    listed = json.loads(lrml("datasets list --data-dir . --json"))["datasets"]
    show("datasets", listed[:16])
    lrml("datasets fetch glass --mirror no-address --data-dir . --json")


def models():
    flags = "--learner rpc --base forest --trees 5 --ridge 1 --weka thesis --decoder transitive --threshold 0.6"
    flags += " --protocol thesis --option voting=binary --top 2 --engine mulan --jobs 1 --heap 1g --data-dir ."
    lrml_json(f"fit p.csv --labels L1,L2,L3 --model m.lrml {flags}")
    lrml_json("predict m.lrml iris --row 1 --row 70 --decoder pairwise --threshold 0.9 --data-dir . --heap 1g")
    lrml("fit m.arff --xml m.xml --model m.lrml")
    for form in ("text", "csv", "dot"):
        lrml(f"predict m.lrml p.csv --threshold 0.95 --format {form} --out predicted")
        show(form, Path("predicted").read_text(encoding="utf-8"))
    lrml_json(f"evaluate p.csv --labels L1,L2,L3 --curve --folds 3 --repeats 2 --seed 5 --no-cache {flags}")
    lrml_json("evaluate m.arff --xml m.xml --folds 2 --top 50% --weka current --base logistic")
    lrml_json("evaluate iris --folds 2 --learner ensemble --option ranker=lr-rf --option members=2 --trees 3")
    lrml("evaluate absent.csv")


def experiments():
    flags = "--weka thesis --engine fast --jobs 1 --heap 1g --data-dir ."
    sweeps = "--learner br,rpc --base forest,logistic --ridge 1 --trees 5 --decoder total --threshold 0.6"
    lrml_json(f"compare p.csv wine --labels L1,L2,L3 {sweeps} --folds 2 --measure kendall_tau --out c {flags}")
    single = "--ranker mallows --ranker 'cc trees=3' --protocol corrected --top 2"
    lrml_json(f"compare iris {single} --folds 3 --repeats 2 --seed 3 --no-cache")
    lrml_json(f"replicate --datasets iris --tables 2,6,15,ridge,slides --protocol both --out r --no-cache {flags}")
    lrml_json("replicate --datasets wine --tables 3 --dry-run")
    written = "c/report.html c/comparison.json c/scores.csv c/latex/tables.tex c/latex/kendall-tau.tex"
    written += " r/report.html r/replication.json r/cells.csv r/latex/tables.tex r/latex/table-02.tex"
    print([Path(name).is_file() for name in written.split()])
    for name, columns in (("c/scores.csv", 6), ("r/cells.csv", 8)):
        print(Path(name).read_text(encoding="utf-8-sig").splitlines()[0].split(",")[:columns])
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", processes=True) as cluster:
        for command in ("evaluate iris --folds 2", "compare iris --folds 2", "replicate --datasets iris --tables 3"):
            lrml(f"{command} --no-cache --scheduler {cluster.scheduler_address}")
    checks = json.loads(lrml("doctor --heap 1g --json"))["checks"]
    print(sorted(checks[0]), [check["ok"] for check in checks if check["name"] in ("java", "thesis weka", "dask")])
    print(lrml("--version").split()[0])


if __name__ == "__main__":
    os.environ["LRML_CACHE_DIR"] = str(Path("cache").absolute())
    rankers()
    files()
    models()
    experiments()
