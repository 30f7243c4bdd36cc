rule figure_accuracy:
    input:
        layout.table("accuracy"),
        layout.table("subsets"),
    output:
        [layout.figure("accuracy", "{model}", suffix=suffix) for suffix in FIGURE_FORMATS],
    log:
        layout.log("figure_accuracy", "{model}"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("figure"),
        results=RESULTS,
    shell:
        "{params.run} {params.results} accuracy {wildcards.model:q} > {log:q} 2>&1"


rule figure_agreement:
    input:
        layout.table("stability"),
        layout.table("rounding"),
    output:
        [layout.figure("agreement", "{model}", "{method}", suffix=suffix) for suffix in FIGURE_FORMATS],
    log:
        layout.log("figure_agreement", "{model}", "{method}"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("figure"),
        results=RESULTS,
    shell:
        "{params.run} {params.results} agreement {wildcards.model:q} {wildcards.method} > {log:q} 2>&1"


rule figure_boxplots:
    input:
        layout.examples(),
    output:
        [layout.figure("boxplots", "{model}", "{method}", suffix=suffix) for suffix in FIGURE_FORMATS],
    log:
        layout.log("figure_boxplots", "{model}", "{method}"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("figure"),
        results=RESULTS,
    shell:
        "{params.run} {params.results} boxplots {wildcards.model:q} {wildcards.method} > {log:q} 2>&1"


rule figure_maps:
    input:
        layout.examples(),
    output:
        [layout.figure("maps", "{model}", "{method}", suffix=suffix) for suffix in FIGURE_FORMATS],
    log:
        layout.log("figure_maps", "{model}", "{method}"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("figure"),
        results=RESULTS,
    shell:
        "{params.run} {params.results} maps {wildcards.model:q} {wildcards.method} > {log:q} 2>&1"


rule report:
    input:
        rules.corpus_summary.output,
        rules.shortcuts.output,
        rules.equivalence.output,
        rules.correlation.output,
        rules.timing.output,
        expand(rules.figure_accuracy.output, model=MODELS),
        expand(
            [
                *rules.examples.output,
                *rules.figure_agreement.output,
                *rules.figure_boxplots.output,
                *rules.figure_maps.output,
            ],
            model=MODELS,
            method=METHODS,
        ),
    output:
        layout.report,
    log:
        layout.log("report"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("report", **plan.reported_settings()),
        templates=plan.template_hash(),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"
