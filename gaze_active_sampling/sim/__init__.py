"""Generated scenes and a virtual head to look into them."""
