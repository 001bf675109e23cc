"""The ranking methods. `base.py` has the class that they share, and each folder a family of them."""
