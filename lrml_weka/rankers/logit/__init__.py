"""The logit model: a label's utility is linear in what it is like."""
