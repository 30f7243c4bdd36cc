# Shortcuts with known answers, planted in the study's own corpus.

PLANTED_TEXTS = min(study.planted.texts, plan.explained_texts)
PLANTED_WEIGHTS = of_each_shortcut(layout.planted_weights(), seed=PLANTED_SEEDS)


rule plant:
    """A training set and test texts in which neutral words decide the label."""
    input:
        training_set=layout.training_set,
        train=layout.words("train"),
        validation=layout.words("validation"),
        test=layout.explained,
    output:
        training=layout.planted_training_set(),
        texts=layout.planted_texts(),
        words=layout.planted_words(),
    log:
        layout.log("plant", "{model}", "{shortcut}"),
    conda:
        ENVIRONMENT
    params:
        job=plan.job(
            "plant",
            shortcut=lambda wildcards: wildcards.shortcut,
            max_tokens=lambda wildcards: plan.max_tokens(wildcards.model),
            truncate=lambda wildcards: study.training_of(wildcards.model).truncate or "end",
            most_texts=PLANTED_TEXTS,
        ),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


use rule train as train_planted with:
    input:
        [layout.search_winner()] if plan.search else [],
        base=layout.base(),
        texts=layout.planted_training_set(),
    output:
        out=layout.planted_weights(),
    log:
        layout.log("train_planted", "{model}", "{shortcut}", "{seed}"),
    benchmark:
        layout.benchmark("train_planted", "{model}", "{shortcut}", "{seed}")
    resources:
        **plan.needs.training(round((1 + COPIED_SHARE) * outline.texts["train"])),


use rule explain as explain_planted with:
    input:
        base=layout.base(),
        weights=layout.planted_weights(),
        words=layout.planted_texts(),
    output:
        out=layout.planted_explanations(),
    log:
        layout.log("explain_planted", "{model}", "{shortcut}", "{method}", "{seed}"),
    benchmark:
        layout.benchmark("explain_planted", "{model}", "{shortcut}", "{method}", "{seed}")
    wildcard_constraints:
        method=one_of(METHODS),
    resources:
        **plan.needs.inference(2 * PLANTED_TEXTS),


rule planted:
    """How often each method finds the planted words."""
    input:
        explanations=of_each_shortcut(layout.planted_explanations(), method=METHODS, seed=PLANTED_SEEDS),
        texts=of_each_shortcut(layout.planted_texts()),
        words=of_each_shortcut(layout.planted_words()),
    output:
        out=layout.table("planted"),
    log:
        layout.log("planted"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=plan.job("planted"),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"
