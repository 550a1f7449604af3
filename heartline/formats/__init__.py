"""Other programs' files, read into plain values and written from them. No database, no models."""
