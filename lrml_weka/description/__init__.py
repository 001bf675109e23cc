"""What the rankings themselves say: the overall order, each label, and who differs."""
