use rule sample as mining_sample with:
    input:
        layout.words("validation"),
        layout.words("train"),
    output:
        layout.mined,
    log:
        layout.log("mining_sample"),
    params:
        **plan.job("sample"),
        texts=plan.mined_texts,


use rule explain as mine with:
    input:
        base=layout.base(),
        weights=layout.weights(),
        texts=layout.mined,
    output:
        layout.mined_explanations(),
    log:
        layout.log("mine", "{model}", "{method}", "{seed}"),
    benchmark:
        layout.benchmark("mine", "{model}", "{method}", "{seed}")
    resources:
        **plan.needs.inference(plan.mined_texts),


rule word_lists:
    """Table 4, from training and validation texts and from seeds that are equivalent on validation."""
    input:
        layout.mined,
        [layout.mined_explanations(MINED_MODEL, MINED_METHOD, seed) for seed in MINED_SEEDS],
        [layout.predictions(MINED_MODEL, seed) for seed in MINED_SEEDS],
    output:
        layout.table("word_lists"),
    log:
        layout.log("word_lists"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("word_lists", model=MINED_MODEL, method=MINED_METHOD, seeds=MINED_SEEDS),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"


rule test_word_lists:
    """Table 4 as the paper makes it, from the test set. It feeds only the report."""
    input:
        layout.explained,
        expand(layout.explanations(MINED_MODEL, MINED_METHOD), seed=SEEDS[MINED_MODEL]),
        layout.table("subsets"),
    output:
        layout.table("test_word_lists"),
    log:
        layout.log("test_word_lists"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("test_word_lists", model=MINED_MODEL, method=MINED_METHOD, most=study.enrichment.seeds),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"


rule enrich:
    """LING-LR-A, and two controls whose words do not come from explanations."""
    input:
        layout.linguistic_model(BASIC),
        layout.table("word_lists"),
        layout.tags("train"),
    output:
        [layout.linguistic_model(name) for name in (AUTOMATIC, *CONTROLS)],
    log:
        layout.log("enrich"),
    benchmark:
        layout.benchmark("enrich")
    conda:
        ENVIRONMENT
    params:
        **plan.job("enrich"),
        most=study.enrichment.features,
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.most} > {log:q} 2>&1"
