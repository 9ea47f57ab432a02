"""One recipe for each model. `models/README.md` holds their cards."""
