rule base_model:
    """Fetch a checkpoint once, so that every seed starts from the same revision."""
    output:
        directory(layout.base()),
    log:
        layout.log("base_model", "{model}"),
    priority: EARLY
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **plan.job("base_model"),
        identity=lambda wildcards: plan.model_identity(wildcards.model),
        source=lambda wildcards: Untracked(study.models[wildcards.model]),
    shell:
        "{params.run} {params.source} {output:q} > {log:q} 2>&1"


rule train:
    """Fine-tune one seed. A single thread gives the same bits however many cores the run has."""
    input:
        base=layout.base(),
        texts=layout.training_set,
        winner=[layout.search_winner()] if plan.search else [],
    output:
        layout.weights(),
    log:
        layout.log("train", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("train", "{model}", "{seed}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        gpu=GPU,
        mem_mb=lambda wildcards: plan.costs(wildcards.model).training_mb(plan.most("batch_size")),
        runtime=lambda wildcards: plan.costs(wildcards.model).minutes(outline.texts["train"], 4 * plan.most("epochs")),
    params:
        run=plan.command("train"),
        code=plan.code("train"),
        tracked=lambda wildcards: "the winner" if plan.search else canonical(plan.recipe({})),
        settings=plan.seed_settings,
        device=DEVICE,
    shell:
        "{params.run} {input.base:q} {input.texts:q} {wildcards.seed} {params.settings:q} {params.device} {threads} {output:q} > {log:q} 2>&1"


rule predict:
    """Classify the validation, test and out-of-domain texts."""
    input:
        base=layout.base(),
        weights=layout.weights(),
        texts=[layout.texts(split) for split in EVALUATED],
    output:
        layout.predictions(),
    log:
        layout.log("predict", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("predict", "{model}", "{seed}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        gpu=GPU,
        mem_mb=lambda wildcards: plan.costs(wildcards.model).inference_mb(),
        runtime=lambda wildcards: plan.costs(wildcards.model).minutes(plan.evaluated_texts, 1),
    params:
        **plan.job("predict"),
        device=DEVICE,
    shell:
        "{params.run} {input.base:q} {input.weights:q} {input.texts:q} {params.device} {threads} {output:q} > {log:q} 2>&1"
