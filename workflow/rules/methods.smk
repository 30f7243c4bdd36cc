# How the explanation methods compare.

JUDGED_SEEDS = {model: min(study.faithfulness.seeds, len(SEEDS[model])) for model in MODELS}
JUDGED_TEXTS = min(study.faithfulness.texts, plan.explained_texts)
# A place counts among a model's equivalent seeds.
JUDGED = [(model, place) for model in MODELS for place in range(JUDGED_SEEDS[model])]
JUDGING_INPUTS = {
    "base": layout.base(),
    "weights": lambda wildcards: expand(layout.weights(wildcards.model), seed=SEEDS[wildcards.model]),
    "explanations": lambda wildcards: expand(
        layout.explanations(wildcards.model), method=METHODS, seed=SEEDS[wildcards.model]
    ),
    "texts": layout.explained,
    "subsets": layout.table("subsets"),
}


rule comprehensiveness:
    """Take away the top words of one equivalent model's maps, which is all that the verdict needs."""
    input:
        **JUDGING_INPUTS,
    output:
        out=layout.comprehensiveness(),
    log:
        layout.log("comprehensiveness", "{model}", "{place}"),
    benchmark:
        layout.benchmark("comprehensiveness", "{model}", "{place}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.judging(JUDGED_TEXTS, removals=1 + len(METHODS)),
    params:
        job=plan.job(
            "faithfulness",
            revision=REVISIONS["faithfulness"],
            place=lambda wildcards: int(wildcards.place),
            most_seeds=lambda wildcards: JUDGED_SEEDS[wildcards.model],
            most_texts=JUDGED_TEXTS,
        ),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


# Adds sufficiency, and both measures for the consensus.
use rule comprehensiveness as faithfulness with:
    input:
        **JUDGING_INPUTS,
        earlier=layout.comprehensiveness(),
    output:
        out=layout.faithfulness(),
    log:
        layout.log("faithfulness", "{model}", "{place}"),
    benchmark:
        layout.benchmark("faithfulness", "{model}", "{place}")
    resources:
        **plan.needs.judging(JUDGED_TEXTS, removals=1 + 1.5 * len(METHODS)),


rule compare_methods:
    """Agreement between methods, their faithfulness, and their plausibility."""
    input:
        explanations=EXPLANATIONS,
        faithfulness=[layout.faithfulness(model, place) for model, place in JUDGED],
        texts=layout.explained,
        rationales=layout.rationales,
        subsets=layout.table("subsets"),
    output:
        out=tables("method_agreement", "faithfulness", "class_faithfulness", "plausibility"),
    log:
        layout.log("compare_methods"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        job=plan.job("compare_methods"),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"
