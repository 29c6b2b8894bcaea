"""Every change to a campaign, its sheets and its links. Pages and the API both come through here."""
