"""The published tables, the runs behind them, and the comparison of the two."""
