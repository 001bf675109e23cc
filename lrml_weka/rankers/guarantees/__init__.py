"""Wrappers that hold rows out, so that they can say how often a ranker will be wrong."""
