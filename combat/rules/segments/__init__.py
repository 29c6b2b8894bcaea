"""The Hungarian segment system."""
