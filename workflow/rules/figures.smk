LINGUISTIC_MAP = layout.linguistic_maps(BASIC, DEFAULT_MAP)
EXAMPLES = expand(layout.examples(), model=MODELS, method=METHODS)
PER_MODEL, PER_METHOD = [[model] for model in MODELS], [[model, method] for model in MODELS for method in METHODS]
# For each kind of figure: what there is one of, and what it is drawn from.
FIGURE_KINDS = {
    "accuracy": (PER_MODEL, tables("accuracy", "subsets")),
    "agreement": (PER_METHOD, tables("stability", "rounding")),
    "boxplots": (PER_METHOD, EXAMPLES),
    "maps": (PER_METHOD, [*EXAMPLES, LINGUISTIC_MAP]),
    "comparison": (PER_METHOD, [*EXAMPLES, LINGUISTIC_MAP]),
    "coefficients": ([[name] for name in LINGUISTIC], tables("coefficients")),
    "consensus": (PER_MODEL, tables("consensus_curve")),
    "clusters": (PER_MODEL, tables("clusters", "cluster_tags", "per_text")),
    "texts": (PER_MODEL, tables("per_text")),
    "tradeoff": ([[]], tables("tradeoff")),
}
if len(METHODS) > 1:
    FIGURE_KINDS["methods"] = PER_MODEL, tables("agreement", "method_agreement", "faithfulness")
if KEY_SET_TEXTS:
    FIGURE_KINDS["complexity"] = PER_MODEL, tables("complexity_shares", "ground_truth")
    FIGURE_KINDS["masking"] = PER_MODEL, tables("masking")
if VARIED_SEEDS:
    FIGURE_KINDS["randomness"] = [[]], tables("randomness")
FIGURES = []

for kind, (subjects, sources) in FIGURE_KINDS.items():
    drawn = [str(layout.figure(kind, *of, suffix=suffix)) for of in subjects for suffix in FIGURE_FORMATS]
    FIGURES += drawn
    caption = str(CAPTIONS / f"{kind}.rst")

    rule:
        name:
            f"figure_{kind}"
        input:
            sources,
        output:
            [report(path, caption, "Figures", kind) if path.endswith(".png") else path for path in drawn],
        log:
            layout.log(f"figure_{kind}"),
        localrule: True
        conda:
            ENVIRONMENT
        params:
            **plan.job("figure", kind=kind, subjects=subjects),
            results=RESULTS,
        shell:
            "{params.run} {params.results} {params.settings:q} > {log:q} 2>&1"
