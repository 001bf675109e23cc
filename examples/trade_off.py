"""Trade completeness for correctness with one trained model."""

from sklearn.model_selection import train_test_split

from lrml_weka import MultiLabelRanker, format_order, load_dataset, scorer

X_train, X_test, y_train, y_test = train_test_split(*load_dataset("wine"), random_state=0)
ranker = MultiLabelRanker(trees=100, decoder="acyclic").fit(X_train, y_train)
for threshold in (0.5, 0.7, 0.9):
    ranker.set_params(threshold=threshold)
    correctness, completeness = (scorer(m)(ranker, X_test, y_test) for m in ("correctness", "completeness"))
    first = format_order(ranker.predict_relations(X_test)[0], ranker.labels_)
    print(f"threshold {threshold}: correctness {correctness:.3f}, completeness {completeness:.3f}; first row {first}")
