"""Checksums of what the fast engine predicts in ten folds of housing, to compare machines by."""

import hashlib
import platform

import numpy as np

from lrml_weka import MultiLabelRanker
from lrml_weka.data.reading.datasets import load
from lrml_weka.experiments.runs import Run
from lrml_weka.jvm.environment import arithmetic
from lrml_weka.rankers.folds import predict_fold

print(platform.machine(), arithmetic().name)
for base in ("forest", "logistic"):
    run = Run(load("housing"), MultiLabelRanker("br", base=base))
    folds = [
        predict_fold([run.ranker], run.train(fold), run.rows_to_predict(fold), 1)[0].predicted for fold in range(10)
    ]
    for part in ("bits", "confidences"):
        values = np.concatenate([getattr(fold, part) for fold in folds])
        print(base, part, hashlib.sha256(values.tobytes()).hexdigest()[:16], flush=True)
