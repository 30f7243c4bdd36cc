COMPLEXITY = study.complexity
KEY_SET_TEXTS = min(COMPLEXITY.texts, plan.explained_texts)
KEY_SET_SEEDS = {model: SEEDS[model] if KEY_SET_TEXTS else [] for model in MODELS}
KEY_SETS = [layout.key_sets(model, seed) for model in MODELS for seed in KEY_SET_SEEDS[model]]
WATCHED = COMPLEXITY.model or study.trained[0]
WATCHED_JOB = {"model": WATCHED, "seeds": SEEDS[WATCHED], "recognizer": COMPLEXITY.recognizer}
WATCHED_WEIGHTS = [layout.base(WATCHED), *expand(layout.weights(WATCHED), seed=SEEDS[WATCHED])]


rule key_sets:
    """One seed's key sets, for the first explained texts."""
    input:
        base=layout.base(),
        weights=layout.weights(),
        texts=layout.explained,
    output:
        layout.key_sets(),
    log:
        layout.log("key_sets", "{model}", "{seed}"),
    benchmark:
        layout.benchmark("key_sets", "{model}", "{seed}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(KEY_SET_TEXTS, passes=50, more_tokens=COMPLEXITY.pruning_tokens),
    params:
        **plan.job("key_sets", texts=KEY_SET_TEXTS, **COMPLEXITY.model_dump(include={"recognizer", "pruning_tokens"})),
        device=DEVICE,
    shell:
        "{params.run} {input:q} {params.settings:q} {params.device} {threads} {output:q} > {log:q} 2>&1"


rule complexity:
    """The sizes of key sets, the words in them, and how far seeds agree on both."""
    input:
        KEY_SETS,
        layout.explained,
        layout.table("subsets"),
    output:
        tables("complexity", "complexity_shares", "masking", "key_words", "complexity_agreement"),
    log:
        layout.log("complexity"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        **plan.job("complexity", seeds=KEY_SET_SEEDS),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"


rule recognizers:
    """Try every word and pair of some short texts, and score each recognizer against that."""
    input:
        WATCHED_WEIGHTS,
        layout.words("test"),
    output:
        tables("recognizers", "ground_truth"),
    log:
        layout.log("recognizers"),
    benchmark:
        layout.benchmark("recognizers")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(COMPLEXITY.truth_texts, passes=0, more_tokens=25_000, model=WATCHED),
    params:
        **plan.job("recognizers", texts=COMPLEXITY.truth_texts, **WATCHED_JOB),
        results=RESULTS,
        device=DEVICE,
    shell:
        "{params.run} {params.results} {params.settings:q} {params.device} {threads} > {log:q} 2>&1"


rule monitor:
    """Fit the monitor on validation and training texts, and judge it on test texts."""
    input:
        WATCHED_WEIGHTS,
        expand(layout.key_sets(WATCHED), seed=SEEDS[WATCHED]),
        layout.words("train"),
        layout.words("validation"),
        layout.explained,
    output:
        layout.monitor,
        layout.table("monitor"),
    log:
        layout.log("monitor"),
    benchmark:
        layout.benchmark("monitor")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(COMPLEXITY.monitor_texts, passes=25, model=WATCHED),
    params:
        **plan.job("monitor", texts=COMPLEXITY.monitor_texts, **WATCHED_JOB),
        results=RESULTS,
        device=DEVICE,
    shell:
        "{params.run} {params.results} {params.settings:q} {params.device} {threads} > {log:q} 2>&1"
