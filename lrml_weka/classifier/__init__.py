"""The multi-label classifier: Mulan, MEKA and Weka behind scikit-learn's interface. It knows nothing of rankings."""
