"""What every API route stands on, and the routes for characters, mounts, proposals and links."""
