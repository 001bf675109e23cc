"""Models of single pairs of labels: one protocol, with Weka and scikit-learn behind it."""
