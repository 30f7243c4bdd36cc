# Which method to trust, and what each gives where there is nothing to explain.

CONTROL_TEXTS = min(study.controls.texts, plan.explained_texts)
CONTROL_MODELS = 6  # the trained one, with its own head and a random one, and four untrained ones
CONTROL_JOB = plan.job(
    "control_maps",
    REVISIONS["control_maps"],
    method_revision=plan.method_revision,
    has_source=lambda wildcards: study.has_source(wildcards.model),
    texts=CONTROL_TEXTS,
    **METHOD_JOB,
)


rule verdict:
    """The method that each model's later analyses follow, and the grounds for it."""
    input:
        faithfulness=[layout.comprehensiveness(model, place) for model, place in JUDGED],
        predictions=PREDICTIONS,
        subsets=layout.table("subsets"),
        agreement=layout.table("agreement"),
    output:
        out=tables("verdict", "class_verdict"),
        followed=layout.followed,
    log:
        layout.log("verdict"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=plan.job("verdict", methods=study.explain.methods),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule control_maps:
    """Explain a few texts by untrained copies of a model, and by one of its seeds under random heads."""
    input:
        base=layout.base(),
        weights=lambda wildcards: expand(layout.weights(wildcards.model), seed=SEEDS[wildcards.model]),
        words=layout.explained,
        subsets=layout.table("subsets"),
    output:
        out=layout.control_maps(),
    log:
        layout.log("control_maps", "{model}", "{method}"),
    benchmark:
        layout.benchmark("control_maps", "{model}", "{method}")
    wildcard_constraints:
        method=one_of(APART),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(CONTROL_MODELS * CONTROL_TEXTS // 2, copies=2),
    params:
        job=CONTROL_JOB,
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


if TOGETHER:

    use rule control_maps as control_maps_together with:
        output:
            out=[layout.control_maps(method=method) for method in TOGETHER],
        log:
            layout.log("control_maps_together", "{model}"),
        benchmark:
            layout.benchmark("control_maps_together", "{model}")
        resources:
            **plan.needs.inference(CONTROL_MODELS * CONTROL_TEXTS // 2, passes_together(TOGETHER), copies=2),
        params:
            job=plan.by_each_method(CONTROL_JOB, TOGETHER),


rule controls:
    """How much of each method's maps owes nothing to what the model learned."""
    input:
        controls=expand(layout.control_maps(), model=MODELS, method=METHODS) if CONTROL_TEXTS else [],
        explanations=EXPLANATIONS,
        texts=layout.explained,
        subsets=layout.table("subsets"),
    output:
        out=layout.table("controls"),
    log:
        layout.log("controls"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        job=plan.job("controls", language=study.language, top_words=study.stability.top_words),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"
