"""Replicate the thesis's Table 3, then set an outside estimator beside its method on the same folds."""

from sklearn.ensemble import ExtraTreesRegressor

from lrml_weka import MultiLabelRanker, compare, replicate

DATA = ["iris", "wine"]

print(replicate(DATA, tables=3).to_frame()[["dataset", "learner", "measure", "printed", "measured", "verdict"]])

rankers = {"thesis": MultiLabelRanker("br"), "regression on positions": ExtraTreesRegressor(20, random_state=1)}
comparison = compare(rankers, DATA, measure="kendall_tau")
print(comparison.to_frame().pivot(index="dataset", columns="ranker", values="kendall_tau").round(3))
comparison.save("comparison")
