"""New rows, matched to a model's schema."""
