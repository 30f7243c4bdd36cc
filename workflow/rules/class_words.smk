# The words and phrases that drive each class.

CLASS_TEXTS = min(study.class_words.texts, outline.texts["train"] + outline.texts["validation"])
CHECKED_TEXTS = 200
SEEN_WORDS = [layout.words("validation"), layout.words("train")]


rule class_maps:
    """One seed's maps of training and validation texts toward each class, by the method that the verdict chose."""
    input:
        plan.awaited_verdict,
        base=layout.base(),
        weights=layout.weights(),
        words=SEEN_WORDS,
    output:
        out=layout.class_maps(),
    log:
        layout.log("class_maps", "{model}", "{method}", "{seed}"),
    benchmark:
        layout.benchmark("class_maps", "{model}", "{method}", "{seed}")
    wildcard_constraints:
        method=one_of([*METHODS, FOLLOWED]),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(CLASS_TEXTS * (2 if outline.classes > 2 else 1)),
    params:
        job=plan.job(
            "class_maps",
            REVISIONS["class_maps"],
            method=plan.method,
            method_revision=plan.method_revision,
            start_layer=plan.start_layer,
            texts=CLASS_TEXTS,
            unkeyed={"own_method": plan.own_method},
        ),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule class_words:
    """Each class's list, from the equivalent seeds among those, and the list that chi-squared gives."""
    input:
        maps=[layout.class_maps(model, plan.followed, seed) for model, seed in CLASS_SEEDS],
        words=SEEN_WORDS,
        subsets=layout.table("subsets"),
        followed=layout.followed,
    output:
        out=tables("class_words", "class_word_examples", "class_word_agreement", "chi_squared_words"),
    log:
        layout.log("class_words"),
    conda:
        ENVIRONMENT
    resources:
        **plan.needs.tables(CLASS_TEXTS),
    params:
        job=plan.job("class_words", texts=CLASS_TEXTS),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule class_word_deletion:
    """Delete each list's phrases from test texts, and as many words of like frequency."""
    input:
        bases=[layout.base(model) for model in MODELS],
        weights=[layout.weights(model, seed) for model, seed in CLASS_SEEDS],
        held_out=layout.words("test"),
        class_words=layout.table("class_words"),
        chi_squared_words=layout.table("chi_squared_words"),
        subsets=layout.table("subsets"),
    output:
        out=layout.table("class_word_deletion"),
    log:
        layout.log("class_word_deletion"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **plan.needs.inference(
            len(MODELS) * min(CHECKED_TEXTS, outline.texts["test"]), passes=6, model=plan.largest_model
        ),
    params:
        job=plan.job("class_word_deletion", texts=CHECKED_TEXTS),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"
