# How many words each decision rests on.

COMPLEXITY = study.complexity
# The model on whose best seed the recognizers are scored and the monitor is fitted.
WATCHED = COMPLEXITY.model or [*study.trained, *study.existing][0]
# Roughly how many test texts are short enough for every pair of words to be tried.
SHORT_TEXTS = min(COMPLEXITY.truth_texts, outline.texts["test"]) * (plan.costs(WATCHED).mean_tokens < 80)
MONITOR_TEXTS = min(COMPLEXITY.monitor_texts, outline.texts["train"] + outline.texts["validation"])


rule complexity:
    """The sizes of key sets, the words in them, and how far seeds agree on both."""
    input:
        key_sets=KEY_SETS,
        texts=layout.explained,
        subsets=layout.table("subsets"),
    output:
        out=tables("complexity", "complexity_shares", "masking", "key_words", "complexity_agreement"),
    log:
        layout.log("complexity"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        job=plan.job("complexity", models=MODELS),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule recognizers:
    """Try every word and pair of some short texts, and score each recognizer against that."""
    input:
        base=layout.base(WATCHED),
        weights=expand(layout.weights(WATCHED), seed=SEEDS[WATCHED]),
        texts=layout.words("test"),
    output:
        out=tables("recognizers", "ground_truth"),
    log:
        layout.log("recognizers"),
    benchmark:
        layout.benchmark("recognizers")
    priority: LONG
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(SHORT_TEXTS, passes=200, longest=40, model=WATCHED),
    params:
        job=plan.job(
            "recognizers",
            revision=REVISIONS["recognizers"],
            model=WATCHED,
            recognizer=COMPLEXITY.recognizer,
            most_texts=COMPLEXITY.truth_texts,
        ),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule monitor:
    """Fit the monitor on validation and training texts, and judge it on test texts."""
    input:
        base=layout.base(WATCHED),
        weights=expand(layout.weights(WATCHED), seed=SEEDS[WATCHED]),
        key_sets=expand(layout.key_sets(WATCHED), seed=SEEDS[WATCHED]),
        train=layout.words("train"),
        validation=layout.words("validation"),
        explained=layout.explained,
    output:
        monitor=layout.monitor,
        out=tables("monitor"),
    log:
        layout.log("monitor"),
    benchmark:
        layout.benchmark("monitor")
    priority: LONG
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(MONITOR_TEXTS, passes=15, model=WATCHED),
    params:
        job=plan.job(
            "monitor",
            revision=REVISIONS["monitor"],
            model=WATCHED,
            recognizer=COMPLEXITY.recognizer,
            most_texts=COMPLEXITY.monitor_texts,
        ),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"
