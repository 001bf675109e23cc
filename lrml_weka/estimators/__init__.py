"""The Python API: the rankers as scikit-learn estimators, over arrays and DataFrames."""
