"""Which cards lie in the centre (H5), and whether one that comes or goes was flipped, moved or taken."""
