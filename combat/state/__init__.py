"""A fight as it stands: its line-up before the start, then the open round and its entries."""
