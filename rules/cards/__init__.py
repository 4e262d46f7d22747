"""What the rules of all games of cards share: claims, their log, corrections and seats."""
