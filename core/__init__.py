"""Errors, translatable messages and validated shapes, which every other package uses. No Django."""
