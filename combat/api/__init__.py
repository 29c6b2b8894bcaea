"""The API's routes for campaigns and fights."""
