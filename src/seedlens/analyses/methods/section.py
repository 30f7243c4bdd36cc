"""What the report says about how explanation methods compare."""

from seedlens.analyses.results import Results
from seedlens.stats.comparison import rank_correlation


def faithfulness_against_stability(results: Results, model: str) -> tuple[float, float, float]:
    """Spearman's r over the methods, and the two ends of its interval."""
    faithfulness = results.rows("faithfulness", model=model, kind="single", measure="comprehensiveness")
    stability = results.rows("agreement", model=model, subset="equivalent")
    both = faithfulness.merge(stability, on="method").dropna(subset=["value", "pairwise_r"])
    return rank_correlation(both["value"].to_numpy(float), both["pairwise_r"].to_numpy(float))
