"""Django forms made from shapes."""
