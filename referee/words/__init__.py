"""What is said to the players, in their language. No pygame here."""
