"""What has been published, and what moderators and charts derive from it."""
