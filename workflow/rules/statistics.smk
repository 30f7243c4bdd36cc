rule equivalence:
    """Accuracies, and the sets of equivalent models."""
    input:
        PREDICTIONS,
    output:
        [layout.table(name) for name in ("accuracy", "equivalence", "subsets")],
    log:
        layout.log("equivalence"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("equivalence", models=MODELS, seeds=study.seeds),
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
        [layout.table(name) for name in ("stability", "agreement", "rounding")],
    log:
        layout.log("correlation"),
    benchmark:
        layout.benchmark("correlation")
    conda:
        ENVIRONMENT
    params:
        **plan.job("correlation", models=MODELS, methods=METHODS, seeds=study.seeds, **study.stability.model_dump()),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"


rule examples:
    """The texts that the figures show."""
    input:
        expand(layout.explanations(), seed=study.seeds, allow_missing=True),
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
        "{params.run} {params.results} {wildcards.model:q} {wildcards.method} > {log:q} 2>&1"


rule timing:
    """Sum up the benchmark files. They are not inputs, since a missing input would retrain its model."""
    input:
        PREDICTIONS,
        EXPLANATIONS,
        expand(layout.linguistic_predictions(), linguistic=LINGUISTIC),
        layout.linguistic_maps(BASIC, DEFAULT_MAP),
    output:
        layout.table("timing"),
    log:
        layout.log("timing"),
    conda:
        ENVIRONMENT
    params:
        **plan.job(
            "timing",
            models=MODELS,
            methods=METHODS,
            seeds=study.seeds,
            epochs=None if plan.search else study.training.epochs,
            mined=study.mined,
            texts={
                "train": outline.texts["train"],
                "test": outline.texts["test"],
                "evaluated": plan.evaluated_texts,
                "explained": plan.explained_texts,
                "mined": plan.mined_texts,
            },
        ),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"
