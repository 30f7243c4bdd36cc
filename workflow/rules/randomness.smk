VARIED_MODEL, VARIED_SEEDS = study.varied
# The first seed is the one whose streams are held, so it is already trained and belongs to every group.
VARIED_WEIGHTS = expand(layout.varied_weights(VARIED_MODEL), stream=STREAMS, seed=VARIED_SEEDS[1:])


use rule train as train_varied with:
    output:
        layout.varied_weights(),
    log:
        layout.log("train_varied", "{model}", "{stream}", "{seed}"),
    benchmark:
        layout.benchmark("train_varied", "{model}", "{stream}", "{seed}")


use rule explain as explain_varied with:
    input:
        base=layout.base(),
        weights=layout.varied_weights(),
        texts=layout.explained,
    output:
        layout.varied_explanations(),
    log:
        layout.log("explain_varied", "{model}", "{stream}", "{method}", "{seed}"),
    benchmark:
        layout.benchmark("explain_varied", "{model}", "{stream}", "{method}", "{seed}")


rule randomness:
    """The disagreement that each random stream causes alone."""
    input:
        expand(layout.varied_explanations(VARIED_MODEL, method=MAIN_METHOD), stream=STREAMS, seed=VARIED_SEEDS[1:]),
        expand(layout.explanations(VARIED_MODEL, MAIN_METHOD), seed=VARIED_SEEDS),
        layout.explained,
        layout.table("rounding"),
    output:
        tables("randomness"),
    log:
        layout.log("randomness"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        **plan.job("randomness", model=VARIED_MODEL, method=MAIN_METHOD, seeds=VARIED_SEEDS, streams=STREAMS),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"
