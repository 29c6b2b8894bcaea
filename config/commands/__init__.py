"""Commands that need neither Django nor a data folder."""
