"""Which cards lie in the centre, and whether one that comes or goes was flipped, moved or taken."""
