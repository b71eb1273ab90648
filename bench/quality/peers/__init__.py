"""The outside peers, and greedy selection. Each module has `search(objective, seed, **options)`."""
