rule feature_catalogue:
    """The features that this study can have, with their word lists and lexicons."""
    output:
        layout.catalogue,
    log:
        layout.log("feature_catalogue"),
    conda:
        ENVIRONMENT
    params:
        run=plan.command("feature_catalogue"),
        sources=Untracked(study.linguistic.model_dump_json(), study.language, plan.languages),
        content=plan.catalogue_hash(),
        results=RESULTS,
    shell:
        "{params.run} {params.sources} {params.content} {params.results} > {log:q} 2>&1"


rule tag:
    """The one spaCy pass over a split, apart from the features so that a new one does not tag again."""
    input:
        layout.words(),
    output:
        layout.tags(),
    log:
        layout.log("tag", "{split}"),
    benchmark:
        layout.benchmark("tag", "{split}")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda wildcards, attempt: attempt
        * (1500 + outline.texts[wildcards.split] * outline.mean_text // 40_000),
    params:
        **plan.job("tag", **plan.tagging()),
        tagger_version=plan.tagger_version(),
    shell:
        "{params.run} {input:q} {params.settings:q} {output:q} > {log:q} 2>&1"


rule features:
    """Each text's value for every feature of LING-LR-E."""
    input:
        layout.catalogue,
        layout.tags(),
    output:
        layout.feature_values(),
    log:
        layout.log("features", "{split}"),
    benchmark:
        layout.benchmark("features", "{split}")
    conda:
        ENVIRONMENT
    params:
        **plan.job("features"),
    shell:
        "{params.run} {input:q} {output:q} > {log:q} 2>&1"


rule fit_linguistic:
    input:
        layout.catalogue,
        layout.feature_values("train"),
        layout.training_set,
    output:
        layout.linguistic_model(),
    log:
        layout.log("fit_linguistic", "{linguistic}"),
    benchmark:
        layout.benchmark("fit_linguistic", "{linguistic}")
    wildcard_constraints:
        linguistic=f"{BASIC}|{ENRICHED}",
    conda:
        ENVIRONMENT
    params:
        **plan.job("fit_linguistic"),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {wildcards.linguistic} > {log:q} 2>&1"


rule predict_linguistic:
    input:
        layout.linguistic_model(),
        [layout.tags(split) for split in EVALUATED],
    output:
        layout.linguistic_predictions(),
    log:
        layout.log("predict_linguistic", "{linguistic}"),
    benchmark:
        layout.benchmark("predict_linguistic", "{linguistic}")
    conda:
        ENVIRONMENT
    params:
        **plan.job("predict_linguistic"),
    shell:
        "{params.run} {input:q} {output:q} > {log:q} 2>&1"


rule explain_linguistic:
    """Both kinds of attention map, for the texts that LRP explains."""
    input:
        layout.linguistic_model(),
        layout.tags("test"),
        layout.explained,
    output:
        [layout.linguistic_maps("{linguistic}", method) for method in MAPS],
    log:
        layout.log("explain_linguistic", "{linguistic}"),
    benchmark:
        layout.benchmark("explain_linguistic", "{linguistic}")
    conda:
        ENVIRONMENT
    params:
        **plan.job("explain_linguistic"),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {wildcards.linguistic} > {log:q} 2>&1"


rule linguistic_accuracy:
    """The linguistic models and the controls, beside the transformers."""
    input:
        expand(layout.linguistic_predictions(), linguistic=[*LINGUISTIC, *CONTROLS]),
        expand(layout.linguistic_model(), linguistic=LINGUISTIC),
        expand(layout.predictions(MINED_MODEL), seed=SEEDS[MINED_MODEL]),
        layout.table("subsets"),
        layout.catalogue,
    output:
        tables("linguistic", "comparison", "coefficients", "left_out"),
    log:
        layout.log("linguistic_accuracy"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("linguistic_accuracy"),
        model=MINED_MODEL,
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.model:q} > {log:q} 2>&1"


rule map_agreement:
    """How far linguistic maps agree with the equivalent transformers'."""
    input:
        EXPLANATIONS,
        [layout.linguistic_maps(name, method) for name in LINGUISTIC for method in MAPS],
        layout.table("subsets"),
    output:
        layout.table("map_agreement"),
    log:
        layout.log("map_agreement"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("map_agreement", models=MODELS, methods=METHODS),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"
