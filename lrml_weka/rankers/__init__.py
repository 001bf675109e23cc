"""The ranking methods, over data sets."""
