"""The games' rules as pure functions over immutable values. No Django."""
