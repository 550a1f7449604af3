"""What she keeps about each user, and the rules by which it changes."""
