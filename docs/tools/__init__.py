"""What keeps the manual true: it runs the examples, and writes the reference and the pictures."""
