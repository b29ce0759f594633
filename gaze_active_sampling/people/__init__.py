"""Eye search: a retina, the networks that steer it, and their training."""
