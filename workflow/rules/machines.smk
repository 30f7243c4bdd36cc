rule machines:
    """Where each seed was trained, so that the report can say if a model's seeds differ in that."""
    input:
        weights=[layout.weights(model, seed) for model, seed in EVERY_SEED if model in study.trained],
    output:
        out=layout.table("machines"),
    log:
        layout.log("machines"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=plan.job("machines"),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"
