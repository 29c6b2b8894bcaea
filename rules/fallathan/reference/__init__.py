"""The rules in our own words. Every figure is read from the engine's tables or the given house rules."""
