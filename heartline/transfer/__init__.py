"""Move characters and memories in and out. No chat model is called."""
