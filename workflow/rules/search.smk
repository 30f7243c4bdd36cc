rule search:
    """Train seed 0 at one point of the grid, and keep only its score."""
    input:
        base=layout.base(),
        texts=layout.training_set,
    output:
        weights=temp(layout.search_point(suffix="safetensors")),
        score=layout.search_point(),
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
        run=plan.command("train"),
        score=plan.command("search_score"),
        code=plan.code("train") + plan.code("search_score"),
        settings=lambda wildcards: canonical(plan.recipe(wildcards.model, plan.search[wildcards.point])),
        device=DEVICE,
    shell:
        "({params.run} {input.base:q} {input.texts:q} 0 {params.settings:q} {params.device} {threads} {output.weights:q}"
        " && {params.score} {output.weights:q} {params.settings:q} {output.score:q}) > {log:q} 2>&1"


rule search_winner:
    """The point with the best validation accuracy."""
    input:
        [layout.search_point(point=point) for point in plan.search],
    output:
        layout.search_winner(),
    log:
        layout.log("search_winner", "{model}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **plan.job("search_winner"),
    shell:
        "{params.run} {input:q} {output:q} > {log:q} 2>&1"


rule search_table:
    input:
        [layout.search_point(model, point) for model in study.trained for point in plan.search],
        [layout.search_winner(model) for model in study.trained if plan.search],
    output:
        layout.table("search"),
    log:
        layout.log("search_table"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **plan.job("search_table", models=sorted(study.trained), points=list(plan.search)),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"
