"""What all pages and the API share. It knows nothing of campaigns or fights."""
