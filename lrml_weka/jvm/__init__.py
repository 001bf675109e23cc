"""The Java side: runtime, the two Weka versions, and arrays in and out."""
