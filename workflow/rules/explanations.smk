ROUNDING_TEXTS = min(30, plan.explained_texts)
METHOD_JOB = {
    "method": plan.method,
    "start_layer": plan.start_layer,
    "contrast": plan.contrast,
    "unkeyed": {"own_method": plan.own_method},
}
EXPLAIN_JOB = METHOD_JOB | {"revision": plan.method_revision}
WHOLE_SAMPLE = plan.job("explain", dtype="float32", texts=None, **EXPLAIN_JOB)


rule explain:
    """Explain one seed's predictions by one method."""
    input:
        base=layout.base(),
        weights=layout.weights(),
        words=layout.explained,
    output:
        out=layout.explanations(),
    log:
        layout.log("explain", "{model}", "{method}", "{seed}"),
    benchmark:
        layout.benchmark("explain", "{model}", "{method}", "{seed}")
    wildcard_constraints:
        method=one_of(APART),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(plan.explained_texts),
    params:
        job=WHOLE_SAMPLE,
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


if TOGETHER:

    use rule explain as explain_together with:
        output:
            out=[layout.explanations(method=method) for method in TOGETHER],
        log:
            layout.log("explain_together", "{model}", "{seed}"),
        benchmark:
            layout.benchmark("explain_together", "{model}", "{seed}")
        resources:
            **plan.needs.inference(plan.explained_texts, passes=passes_together(TOGETHER)),
        params:
            job=plan.by_each_method(WHOLE_SAMPLE, TOGETHER),


use rule explain as explain_varied with:
    input:
        plan.awaited_verdict,
        base=layout.base(),
        weights=layout.varied_weights(),
        words=layout.explained,
    output:
        out=layout.varied_explanations(),
    log:
        layout.log("explain_varied", "{model}", "{stream}", "{method}", "{seed}"),
    benchmark:
        layout.benchmark("explain_varied", "{model}", "{stream}", "{method}", "{seed}")
    wildcard_constraints:
        method=one_of([*METHODS, FOLLOWED]),


use rule explain as mine with:
    input:
        plan.awaited_verdict,
        base=layout.base(),
        weights=layout.weights(),
        words=layout.mined,
        reusable=class_maps_of_mined,
    output:
        out=layout.mined_explanations(),
    log:
        layout.log("mine", "{model}", "{method}", "{seed}"),
    benchmark:
        layout.benchmark("mine", "{model}", "{method}", "{seed}")
    wildcard_constraints:
        method=one_of([*METHODS, FOLLOWED]),
    resources:
        **plan.needs.inference(newly_mined_texts),


rule rounding:
    """Explain a few texts again in float64, to tell rounding from seed sensitivity."""
    input:
        base=layout.base(),
        weights=lambda wildcards: layout.weights(wildcards.model, SEEDS[wildcards.model][0]),
        words=layout.explained,
    output:
        out=layout.exact_explanations(),
    log:
        layout.log("rounding", "{model}", "{method}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(ROUNDING_TEXTS, copies=2),
    params:
        job=plan.job("explain", dtype="float64", texts=ROUNDING_TEXTS, **EXPLAIN_JOB),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule key_sets:
    """One seed's key sets, for the first explained texts."""
    input:
        base=layout.base(),
        weights=layout.weights(),
        words=layout.explained,
    output:
        out=layout.key_sets(),
    log:
        layout.log("key_sets", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("key_sets", "{model}", "{seed}")
    priority: LONG  # the monitor waits for it
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(KEY_SET_TEXTS, passes=26),
    params:
        job=plan.job(
            "key_sets",
            key_set_revision,
            texts=KEY_SET_TEXTS,
            recognizer=study.complexity.recognizer,
            pruning_tokens=study.complexity.pruning_tokens,
        ),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"
