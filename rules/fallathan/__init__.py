"""Kroniki Fallathanu's d1000 fights, on foot and in the saddle."""
