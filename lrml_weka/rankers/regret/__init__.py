"""The ranker that learns from costs or scores to make its first label a good choice."""
