AVERAGED = [model for model in MODELS if model not in study.trained]


rule base_model:
    """Fetch a checkpoint once, so that every seed starts from the same revision."""
    output:
        directory(layout.base()),
    log:
        layout.log("base_model", "{model}"),
    wildcard_constraints:
        model=one_of(study.trained),
    priority: EARLY
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **plan.job("base_model"),
        identity=lambda wildcards: plan.model_identity(wildcards.model),
        source=lambda wildcards: Untracked(
            study.source_of(wildcards.model), study.models[wildcards.model].revision or ""
        ),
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
    wildcard_constraints:
        model=one_of(study.trained),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.training(outline.texts["train"]),
    params:
        run=plan.command("train"),
        code=plan.code("train"),
        tracked=plan.tracked_recipe,
        settings=plan.seed_settings,
        first=plan.just_trained,
        folder=Untracked(layout.just_trained),
        device=DEVICE,
    shell:
        """
        exec >{log:q} 2>&1
        mkdir -p {params.folder}
        test -e {params.first} || {params.run} {input.base:q} {input.texts:q} {wildcards.seed} {params.settings:q} {params.device} {threads} {params.first}
        ln {params.first} {output:q} || mv {params.first} {output:q}
        """


rule averaged_base:
    """A copy, since fetching the checkpoint again could give another revision than the averaged seeds had."""
    input:
        lambda wildcards: layout.base(study.models[wildcards.model].average),
    output:
        directory(layout.base()),
    log:
        layout.log("averaged_base", "{model}"),
    wildcard_constraints:
        model=one_of(AVERAGED),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "cp -R {input:q} {output:q} > {log:q} 2>&1"


rule average:
    """The mean weights of one group of another model's seeds."""
    input:
        base=layout.base(),
        weights=lambda wildcards: [
            layout.weights(study.models[wildcards.model].average, seed)
            for seed in study.averaged_seeds(wildcards.model, int(wildcards.seed))
        ],
    output:
        layout.weights(),
    log:
        layout.log("average", "{model}", "{seed}"),
    wildcard_constraints:
        model=one_of(AVERAGED),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda wildcards, attempt: attempt * plan.costs(wildcards.model).inference_mb(),
    params:
        **plan.job("average"),
    shell:
        "{params.run} {input.base:q} {input.weights:q} {output:q} > {log:q} 2>&1"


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
        **plan.needs.inference(plan.evaluated_texts, passes=1),
    params:
        **plan.job("predict"),
        device=DEVICE,
    shell:
        "{params.run} {input.base:q} {input.weights:q} {input.texts:q} {params.device} {threads} {output:q} > {log:q} 2>&1"
