# These rules depend on hashes of the prepared texts, which cover both the corpus file and the code that reads it.
CORPUS = Untracked(plan.corpus.model_dump_json())


rule training_set:
    """The train and validation texts, apart from all that need not retrain a model."""
    input:
        records_are_intact,
    output:
        layout.training_set,
    log:
        layout.log("training_set"),
    priority: EARLY
    conda:
        ENVIRONMENT
    params:
        run=plan.command("training_set"),
        corpus=CORPUS,
        content=outline.training_hash,
    shell:
        "{params.run} {params.corpus} {params.content} {output:q} > {log:q} 2>&1"


rule corpus:
    """One split's cleaned texts."""
    output:
        layout.texts(),
    log:
        layout.log("corpus", "{split}"),
    priority: EARLY
    conda:
        ENVIRONMENT
    params:
        run=plan.command("split_texts"),
        corpus=CORPUS,
        content=lambda wildcards: outline.split_hashes[wildcards.split],
    shell:
        "{params.run} {params.corpus} {params.content} {wildcards.split:q} {output:q} > {log:q} 2>&1"


rule rationales:
    """The phrases that the corpus marks in each test text, if it marks any."""
    output:
        layout.rationales,
    log:
        layout.log("rationales"),
    priority: EARLY
    conda:
        ENVIRONMENT
    params:
        run=plan.command("rationales"),
        corpus=CORPUS,
        content=outline.rationale_hash,
    shell:
        "{params.run} {params.corpus} {params.content} {output:q} > {log:q} 2>&1"


rule corpus_summary:
    """What was kept and dropped."""
    output:
        layout.table("corpus"),
        layout.table("dropped"),
    log:
        layout.log("corpus_summary"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("corpus_summary", content=outline.summary_hash),
        corpus=CORPUS,
        results=RESULTS,
    shell:
        "{params.run} {params.corpus} {params.results} > {log:q} 2>&1"


rule words:
    """One split's word table."""
    input:
        layout.texts(),
    output:
        layout.words(),
    log:
        layout.log("words", "{split}"),
    priority: EARLY
    conda:
        ENVIRONMENT
    params:
        **plan.job("words"),
        language=study.language,
    shell:
        "{params.run} {input:q} {params.language:q} {output:q} > {log:q} 2>&1"


rule shortcuts:
    """Single features that predict the label."""
    input:
        layout.words("train"),
        layout.words("validation"),
    output:
        layout.table("shortcuts"),
    log:
        layout.log("shortcuts"),
    conda:
        ENVIRONMENT
    params:
        **plan.job("shortcuts"),
        results=RESULTS,
    shell:
        "{params.run} {params.results} > {log:q} 2>&1"
