"""What SET draws."""
