# What to do about unstable explanations: average them, look for clusters, or train another way.


rule consensus:
    """The mean map of the equivalent models, and how many it takes to be repeatable."""
    input:
        EXPLANATIONS,
        layout.explained,
        layout.table("subsets"),
    output:
        tables("consensus", "consensus_words", "consensus_curve"),
    log:
        layout.log("consensus"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        **plan.job("consensus", models=MODELS, methods=METHODS),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"


rule clusters:
    """Whether the equivalent models fall into a few ways of explaining."""
    input:
        EXPLANATIONS,
        layout.tags("test"),
        layout.table("subsets"),
    output:
        tables("clusters", "text_clusters", "cluster_tags"),
    log:
        layout.log("clusters"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        **plan.job("clusters", models=MODELS, methods=METHODS),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"


rule tradeoff:
    """Accuracy against stability, for every model."""
    input:
        PREDICTIONS,
        tables("subsets", "agreement", "consensus_curve", "linguistic"),
    output:
        tables("tradeoff"),
    log:
        layout.log("tradeoff"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        **plan.job("tradeoff", models=list(study.models), method=MAIN_METHOD),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"


rule per_text:
    """Which texts have stable explanations."""
    input:
        [layout.explanations(model, MAIN_METHOD, seed) for model, seed in EVERY_SEED],
        tables("subsets", "stability", "complexity"),
    output:
        tables("per_text", "trends"),
    log:
        layout.log("per_text"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        **plan.job("per_text", models=MODELS, method=MAIN_METHOD),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"
