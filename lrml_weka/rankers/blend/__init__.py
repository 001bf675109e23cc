"""A blend of learners of the pair bits, weighted on held-out training rows."""
