"""Chat apps resend their whole history, with no ids. This works out what it means for the diary."""
