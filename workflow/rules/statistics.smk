rule equivalence:
    """Accuracies, and the sets of equivalent models."""
    input:
        PREDICTIONS,
    output:
        tables("accuracy", "equivalence", "subsets"),
    log:
        layout.log("equivalence"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **plan.job("equivalence", seeds=SEEDS),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"


rule correlation:
    """How far each set's explanations agree."""
    input:
        EXPLANATIONS,
        expand(layout.exact_explanations(), model=MODELS, method=METHODS),
        layout.table("subsets"),
    output:
        tables("stability", "agreement", "rounding"),
    log:
        layout.log("correlation"),
    benchmark:
        layout.benchmark("correlation")
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        **plan.job("correlation", methods=METHODS, seeds=SEEDS, **study.stability.model_dump()),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"


rule examples:
    """The texts that the figures show."""
    input:
        lambda wildcards: [layout.explanations(wildcards.model, wildcards.method, s) for s in SEEDS[wildcards.model]],
        layout.explained,
        layout.table("subsets"),
    output:
        layout.examples(),
    log:
        layout.log("examples", "{model}", "{method}"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("examples"),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {wildcards.model:q} {wildcards.method:q} > {log:q} 2>&1"


rule timing:
    """Sum up the benchmark files. They are not inputs, since a missing input would retrain its model."""
    input:
        PREDICTIONS,
        EXPLANATIONS,
        KEY_SETS,
        expand(layout.linguistic_predictions(), linguistic=LINGUISTIC),
        layout.linguistic_maps(BASIC, DEFAULT_MAP),
    output:
        layout.table("timing"),
    log:
        layout.log("timing"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **plan.job(
            "timing",
            methods=METHODS,
            seeds=SEEDS,
            epochs={model: None if plan.search else study.training_of(model).epochs for model in study.trained},
            mined=study.mined,
            texts={
                "train": outline.texts["train"],
                "test": outline.texts["test"],
                "evaluated": plan.evaluated_texts,
                "explained": plan.explained_texts,
                "mined": plan.mined_texts,
                "key_sets": KEY_SET_TEXTS,
            },
        ),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"
