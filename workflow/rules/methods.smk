JUDGED = {model: min(study.faithfulness.seeds, len(SEEDS[model])) for model in MODELS}
JUDGED_TEXTS = min(study.faithfulness.texts, plan.explained_texts)


rule faithfulness:
    """Mask the top words of one equivalent model's maps, and of the consensus. `place` counts among those models."""
    input:
        layout.base(),
        lambda wildcards: expand(layout.weights(wildcards.model), seed=SEEDS[wildcards.model]),
        lambda wildcards: expand(layout.explanations(wildcards.model), method=METHODS, seed=SEEDS[wildcards.model]),
        layout.explained,
        layout.table("subsets"),
    output:
        layout.faithfulness(),
    log:
        layout.log("faithfulness", "{model}", "{place}"),
    benchmark:
        layout.benchmark("faithfulness", "{model}", "{place}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(JUDGED_TEXTS, passes=8 + 16 * len(METHODS)),
    params:
        **plan.job("faithfulness", methods=METHODS, texts=JUDGED_TEXTS),
        results=RESULTS,
        device=DEVICE,
    shell:
        "{params.run} {params.results} {wildcards.model:q} {wildcards.place} {params.settings:q} {params.device} {threads} > {log:q} 2>&1"


rule compare_methods:
    """Agreement between methods, their faithfulness, and their plausibility."""
    input:
        EXPLANATIONS,
        [layout.faithfulness(model, place) for model in MODELS for place in range(JUDGED[model])],
        layout.explained,
        layout.rationales,
        layout.table("subsets"),
    output:
        tables("method_agreement", "faithfulness", "plausibility"),
    log:
        layout.log("compare_methods"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        **plan.job("compare_methods", judged=JUDGED, methods=METHODS),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"
