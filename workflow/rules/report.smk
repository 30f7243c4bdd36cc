# The jobs that need key sets are left out when the study asks for none.
LEFT_OUT = [] if KEY_SET_TEXTS else ["recognizers", "monitor"]
TABLES = [
    path
    for made in workflow.rules
    for path in map(Path, made.output)
    if path.parent == layout.tables and not made.name.endswith(tuple(LEFT_OUT))
]


rule explorer:
    """The maps that the report's text explorer holds."""
    input:
        EXPLANATIONS,
        KEY_SETS,
        LINGUISTIC_MAP,
        layout.explained,
        layout.table("subsets"),
    output:
        layout.explorer,
    log:
        layout.log("explorer"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        **plan.job(
            "explorer",
            seeds={model: SEEDS[model] for model in study.models},
            order=list(study.models),
            methods=SHOWN_METHODS,
            key_sets=bool(KEY_SET_TEXTS),
        ),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"


rule latex:
    input:
        TABLES,
    output:
        [layout.latex_table(path.stem) for path in TABLES],
    log:
        layout.log("latex"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **plan.job("latex"),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {input:q} > {log:q} 2>&1"


rule report:
    input:
        TABLES,
        FIGURES,
        rules.latex.output,
        layout.explorer,
        [layout.linguistic_maps(BASIC, method) for method in MAPS],
        EXAMPLES,
    output:
        report(str(layout.report), caption=str(CAPTIONS / "report.rst"), category="Report"),
    log:
        layout.log("report"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        **plan.job(
            "report",
            study=plan.reported_settings(),
            order=list(study.models),
            methods=SHOWN_METHODS,
            versions={"seedlens": version("seedlens")},
            checksums=outline.checksums,
        ),
        templates=plan.template_hash(),
        results=RESULTS,
    shell:
        "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"
