"""Arms and fingertips, found by comparing the picture with the table as it was without them."""
