rule randomness:
    """The disagreement that each random stream causes alone."""
    input:
        usual=expand(layout.explanations(VARIED_MODEL, MAIN_METHOD), seed=VARIED_SEEDS),
        varied=expand(
            layout.varied_explanations(VARIED_MODEL, method=MAIN_METHOD), stream=STREAMS, seed=VARIED_SEEDS[1:]
        ),
        texts=layout.explained,
        rounding=layout.table("rounding"),
    output:
        out=layout.table("randomness"),
    log:
        layout.log("randomness"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        job=plan.job("randomness", model=VARIED_MODEL, method=MAIN_METHOD, streams=list(STREAMS)),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"
