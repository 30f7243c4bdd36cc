"""The result tables: statistics applied to a study, or to results made elsewhere."""
