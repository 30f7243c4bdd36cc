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
        "{params.run} {params.results} agreement {wildcards.model:q} {wildcards.method:q} > {log:q} 2>&1"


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
        "{params.run} {params.results} boxplots {wildcards.model:q} {wildcards.method:q} > {log:q} 2>&1"


rule figure_maps:
    input:
        layout.examples(),
        layout.linguistic_maps(BASIC, DEFAULT_MAP),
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
        "{params.run} {params.results} maps {wildcards.model:q} {wildcards.method:q} > {log:q} 2>&1"


rule figure_comparison:
    input:
        layout.examples(),
        layout.linguistic_maps(BASIC, DEFAULT_MAP),
    output:
        [layout.figure("comparison", "{model}", "{method}", suffix=suffix) for suffix in FIGURE_FORMATS],
    log:
        layout.log("figure_comparison", "{model}", "{method}"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("figure"),
        results=RESULTS,
    shell:
        "{params.run} {params.results} comparison {wildcards.model:q} {wildcards.method:q} > {log:q} 2>&1"


rule figure_coefficients:
    input:
        layout.table("coefficients"),
    output:
        [layout.figure("coefficients", "{linguistic}", suffix=suffix) for suffix in FIGURE_FORMATS],
    log:
        layout.log("figure_coefficients", "{linguistic}"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("figure"),
        results=RESULTS,
    shell:
        "{params.run} {params.results} coefficients {wildcards.linguistic:q} > {log:q} 2>&1"


TABLES = [
    "corpus",
    "dropped",
    "shortcuts",
    "search",
    "accuracy",
    "equivalence",
    "subsets",
    "stability",
    "agreement",
    "rounding",
    "timing",
]
LINGUISTIC_TABLES = [
    "linguistic",
    "comparison",
    "coefficients",
    "left_out",
    "map_agreement",
    "word_lists",
    "test_word_lists",
]
PER_METHOD = [rules.examples, rules.figure_agreement, rules.figure_boxplots, rules.figure_maps, rules.figure_comparison]


rule report:
    input:
        [layout.table(name) for name in TABLES + LINGUISTIC_TABLES],
        [layout.linguistic_maps(BASIC, method) for method in MAPS],
        expand(rules.figure_accuracy.output, model=MODELS),
        expand(rules.figure_coefficients.output, linguistic=LINGUISTIC),
        expand([path for made in PER_METHOD for path in made.output], model=MODELS, method=METHODS),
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
