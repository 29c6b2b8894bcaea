"""API tokens, what each role may call, and the routes for characters, mounts, proposals and links."""
