"""Early detection: a score after each of an author's messages, from those messages only."""
