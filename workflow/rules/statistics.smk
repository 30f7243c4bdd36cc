# What the corpus holds, which seeds are equivalent, how far their explanations agree, and what it all cost.


rule corpus_summary:
    """What was kept and dropped."""
    output:
        out=tables("corpus", "dropped"),
    log:
        layout.log("corpus_summary"),
    conda:
        ENVIRONMENT
    params:
        job=plan.job("corpus_summary", content=outline.summary_hash, unkeyed={"corpus": plan.corpus}),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule shortcuts:
    """Single features that predict the label."""
    input:
        train=layout.words("train"),
        validation=layout.words("validation"),
    output:
        out=layout.table("shortcuts"),
    log:
        layout.log("shortcuts"),
    conda:
        ENVIRONMENT
    params:
        job=plan.job("shortcuts"),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule equivalence:
    """Accuracies, and the sets of equivalent models."""
    input:
        predictions=PREDICTIONS,
    output:
        out=tables("accuracy", "seed_tests", "equivalence", "subsets"),
    log:
        layout.log("equivalence"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=plan.job("equivalence", rule=study.equivalence.rule),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule correlation:
    """How far each set's explanations agree."""
    input:
        explanations=EXPLANATIONS,
        subsets=layout.table("subsets"),
    output:
        out=tables("stability", "agreement"),
    log:
        layout.log("correlation"),
    benchmark:
        layout.benchmark("correlation")
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        job=plan.job("correlation", settings=study.stability),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule rounding_table:
    """How far each model's first seed agrees with itself in float64."""
    input:
        exact=expand(layout.exact_explanations(), model=MODELS, method=METHODS),
        rounded=[layout.explanations(model, method, SEEDS[model][0]) for model in MODELS for method in METHODS],
    output:
        out=tables("rounding"),
    log:
        layout.log("rounding_table"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=plan.job("rounding"),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule examples:
    """The texts that the figures show."""
    input:
        explanations=lambda wildcards: expand(
            layout.explanations(wildcards.model, wildcards.method), seed=SEEDS[wildcards.model]
        ),
        texts=layout.explained,
        subsets=layout.table("subsets"),
    output:
        out=layout.examples(),
    log:
        layout.log("examples", "{model}", "{method}"),
    conda:
        ENVIRONMENT
    params:
        job=plan.job("examples"),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


TIMED_LINGUISTIC = {
    "tags": [layout.tags("train")],
    "features": [layout.feature_values("train")],
    "linguistic_models": expand(layout.linguistic_model(), linguistic=LINGUISTIC),
    "linguistic_predictions": [layout.linguistic_predictions(BASIC)],
    "linguistic_maps": [layout.linguistic_maps(BASIC, DEFAULT_MAP)],
}


rule timing:
    """Table 2, from the time and memory that each of these results took to make."""
    input:
        **{name: paths if HAS_LINGUISTIC else [] for name, paths in TIMED_LINGUISTIC.items()},
        weights=[layout.weights(model, seed) for model, seed in EVERY_SEED if model in study.trained],
        winners=[layout.search_winner(model) for model in study.trained if plan.search],
        predictions=PREDICTIONS,
        explanations=EXPLANATIONS,
        key_sets=KEY_SETS,
        mined=expand(layout.mined_explanations(MINED_MODEL, MINED_METHOD), seed=MINED_SEEDS),
    output:
        out=layout.table("timing"),
    log:
        layout.log("timing"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=plan.job(
            "timing",
            epochs={model: study.training_of(model).epochs for model in study.trained if not plan.search},
            texts={
                "train": outline.texts["train"],
                "test": outline.texts["test"],
                "evaluated": plan.evaluated_texts,
                "explained": plan.explained_texts,
                "mined": plan.mined_texts,
                "key_sets": KEY_SET_TEXTS,
            },
        ),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"
