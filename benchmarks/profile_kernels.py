"""Where the fast engine spends its time on one fold, by Java's flight recorder."""

import argparse
import os
import tempfile
from collections import Counter

from engines import with_gaps

from lrml_weka import MultiLabelRanker
from lrml_weka.data.reading.datasets import load
from lrml_weka.experiments.jobs import Job, execute
from lrml_weka.experiments.runs import Run
from lrml_weka.jvm.calls import ClassFinder, call


def profile(run: Run, find: ClassFinder) -> Counter[str]:
    recording = find("jdk.jfr.Recording")()
    recording.enable("jdk.ExecutionSample").withPeriod(find("java.time.Duration").ofMillis(2))
    recording.start()
    execute(Job((run,), 0), threads=1)
    recording.stop()
    with tempfile.TemporaryDirectory() as folder:
        file = find("java.io.File")(folder, "samples.jfr").toPath()
        recording.dump(file)
        samples = find("jdk.jfr.consumer.RecordingFile").readAllEvents(file)
    methods = [sample.getStackTrace().getFrames()[0].getMethod() for sample in samples]
    return Counter(f"{method.getType().getName()}.{method.getName()}" for method in methods)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in ("dataset", "learner", "base"):
        parser.add_argument(argument)
    parser.add_argument("--gaps", type=float, default=0.0, help="the share of feature cells that are missing")
    chosen = parser.parse_args()
    # Otherwise time in inlined code is charged to the nearest safepoint.
    os.environ["JAVA_TOOL_OPTIONS"] = "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints"
    ranker = MultiLabelRanker(chosen.learner, base=chosen.base, engine="fast")
    run = Run(with_gaps(load(chosen.dataset), chosen.gaps), ranker)
    counts = call("thesis", lambda find: profile(run, find))
    for name, count in counts.most_common(12):
        print(f"{count / counts.total():4.0%}  {name}")
