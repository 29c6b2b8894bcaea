"""The one way in: pages and the API change fights only through these modules."""
