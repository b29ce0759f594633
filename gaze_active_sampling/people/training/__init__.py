"""Training of both models. Only `descent` and `recipe` need PyTorch."""
