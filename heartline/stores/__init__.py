"""SQL tables and their migrations, and the in-memory indexes derived from them."""
