"""Preference relations in pure numpy: encoding, decoding and measures."""
