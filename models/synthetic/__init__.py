"""Made-up decks, tables, arms and towers for training, the demo and the tests."""
