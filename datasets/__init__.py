"""Seeded generators of training data. `docs/training.md` says where the material comes from."""
