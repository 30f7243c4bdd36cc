ROUNDING_TEXTS = min(30, plan.explained_texts)


rule sample:
    """The test texts that every seed explains."""
    input:
        layout.words("test"),
    output:
        layout.explained,
    log:
        layout.log("sample"),
    priority: EARLY
    conda:
        ENVIRONMENT
    params:
        **plan.job("sample"),
        texts=plan.explained_texts,
    shell:
        "{params.run} {input:q} {params.texts} {output:q} > {log:q} 2>&1"


rule explain:
    """Explain one seed's predictions by one method."""
    input:
        base=layout.base(),
        weights=layout.weights(),
        texts=layout.explained,
    output:
        layout.explanations(),
    log:
        layout.log("explain", "{model}", "{method}", "{seed}"),
    benchmark:
        layout.benchmark("explain", "{model}", "{method}", "{seed}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(plan.explained_texts),
    params:
        **plan.job("explain", start_layer=study.explain.start_layer, dtype="float32", texts=None),
        method_code=plan.method_code,
        source=plan.method_source,
        device=DEVICE,
    shell:
        "{params.run} {input.base:q} {input.weights:q} {input.texts:q} {wildcards.method:q} {params.source} {params.settings:q} {params.device} {threads} {output:q} > {log:q} 2>&1"


rule rounding:
    """Explain a few texts again in float64, to tell rounding from seed sensitivity."""
    input:
        base=layout.base(),
        weights=lambda wildcards: layout.weights(wildcards.model, SEEDS[wildcards.model][0]),
        texts=layout.explained,
    output:
        layout.exact_explanations(),
    log:
        layout.log("rounding", "{model}", "{method}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(ROUNDING_TEXTS, copies=2),
    params:
        **plan.job("explain", start_layer=study.explain.start_layer, dtype="float64", texts=ROUNDING_TEXTS),
        method_code=plan.method_code,
        source=plan.method_source,
        device=DEVICE,
    shell:
        "{params.run} {input.base:q} {input.weights:q} {input.texts:q} {wildcards.method:q} {params.source} {params.settings:q} {params.device} {threads} {output:q} > {log:q} 2>&1"
