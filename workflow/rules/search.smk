rule search:
    """Train seed 0 at one point of the grid, and keep only its score."""
    input:
        base=layout.base(),
        texts=layout.training_set,
    output:
        out=layout.search_point(),
    log:
        layout.log("search", "{model}", "{point}"),
    benchmark:
        layout.benchmark("search", "{model}", "{point}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.training(outline.texts["train"]),
    params:
        job=plan.job(
            "search",
            REVISIONS["train"],
            recipe=lambda wildcards: plan.recipe(wildcards.model, plan.search[wildcards.point]),
        ),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule search_winner:
    """The point with the best validation accuracy."""
    input:
        points=[layout.search_point(point=point) for point in plan.search],
    output:
        out=layout.search_winner(),
    log:
        layout.log("search_winner", "{model}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=plan.job("search_winner", REVISIONS["search_winner"]),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule search_table:
    """Every point that was tried."""
    input:
        points=[layout.search_point(model, point) for model in sorted(study.trained) for point in plan.search],
        winners=[layout.search_winner(model) for model in sorted(study.trained) if plan.search],
    output:
        out=layout.table("search"),
    log:
        layout.log("search_table"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=plan.job("search_table"),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"
