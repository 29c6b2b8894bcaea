"""The 1000-point combat and mounted rules of Kroniki Fallathanu."""
