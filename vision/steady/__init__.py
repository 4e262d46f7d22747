"""Takes the room out of a film: tremble, moving light, rolling bands, noise and useless frames."""
