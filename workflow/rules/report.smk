# Included after every other rule, since it gathers the tables of those before it.
from importlib.metadata import version

from seedlens.linguistic.feature import BASIC, MAPS
from seedlens.report.sources import TEMPLATES, page_sources

# The jobs that need key sets or linguistic models are left out of a study that has none.
LEFT_OUT = (
    *([] if KEY_SET_TEXTS else ["recognizers", "monitor"]),
    *([] if HAS_LINGUISTIC else ["linguistic_accuracy", "map_agreement", "word_lists"]),
)
TABLES = [
    path
    for made in workflow.rules
    for path in map(Path, made.output)
    if path.parent == layout.tables and not made.name.endswith(LEFT_OUT)
]
LATEX_TABLES = [layout.latex_table(path.stem) for path in TABLES]
PAGE_JOB = {
    "code": page_sources(),
    "study": plan.reported_settings(),
    "models": list(study.models),
    "methods": study.explain.methods,
}


rule answer:
    """A short report with the verdict and the class words, which waits for no other analysis."""
    input:
        tables=[
            *tables("corpus", "dropped", "shortcuts", "accuracy", "seed_tests", "equivalence", "subsets"),
            *tables("verdict", "class_verdict", "agreement", "controls", "class_word_deletion"),
            *rules.class_words.output,
        ],
        figures=files_of_figure(figure_kinds()["class_words"]),
    output:
        out=layout.answer,
        verdict=layout.verdict,
    log:
        layout.log("answer"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=plan.job("answer", **PAGE_JOB),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule explorer:
    """The maps that the report's text explorer holds."""
    input:
        explanations=EXPLANATIONS,
        key_sets=KEY_SETS,
        linguistic_maps=LINGUISTIC_MAP,
        explained=layout.explained,
        subsets=layout.table("subsets"),
        followed=layout.followed,
    output:
        out=layout.explorer,
    log:
        layout.log("explorer"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        job=plan.job("explorer", models=list(study.models), methods=study.explain.methods),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule latex:
    """Every table, for a paper."""
    input:
        tables=TABLES,
    output:
        out=LATEX_TABLES,
    log:
        layout.log("latex"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=plan.job("latex"),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"


rule report:
    """The HTML report. It waits for every table and figure, so it is a study's last job."""
    input:
        tables=TABLES,
        latex=LATEX_TABLES,
        figures=FIGURES,
        examples=EXAMPLES,
        linguistic_maps=[layout.linguistic_maps(BASIC, method) for method in MAPS if HAS_LINGUISTIC],
        explorer=layout.explorer,
        answer=layout.answer,
        bases=[layout.base(model) for model in MODELS],
    output:
        out=report(str(layout.report), caption=str(TEMPLATES / "report.rst"), category="Report"),
    log:
        layout.log("report"),
    conda:
        ENVIRONMENT
    resources:
        **TABLE_NEEDS,
    params:
        job=plan.job(
            "report", release=version("seedlens"), checksums=outline.checksums, texts=outline.texts, **PAGE_JOB
        ),
    shell:
        "{params.job} {threads} > {log:q} 2>&1"
