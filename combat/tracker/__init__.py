"""The live parts of a fight's pages, and who may stream them."""
