"""The command line. Each command imports what it needs, so that `--help` stays quick."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from seedlens.errors import InputError

app = typer.Typer(
    help="Measure how much of a text classifier's explanation is due to the random seed.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Out = Annotated[Path, typer.Option(help="Folder to write tables/ in.", file_okay=False)]


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    options_metavar="[STUDY.yaml] [SNAKEMAKE OPTIONS]",
)
def run(context: typer.Context) -> None:
    """Run a study, rebuilding only what is outdated. Results go to results/NAME in this folder.

    With no study file, run ./config.yaml if there is one, and otherwise the demo. `-n` lists the jobs.
    """
    from seedlens.workflow.launch import launch

    succeeded, report = launch(context.args)
    if not succeeded:
        raise typer.Exit(1)
    if report:
        print(f"The report is at {report}")


@app.command()
def equivalence(
    accuracies: Annotated[Path, typer.Argument(help="CSV with the column accuracy; seed, model, split are optional.")],
    test_size: Annotated[int, typer.Option(min=1, help="Number of test texts.")],
    out: Out,
    majority_share: Annotated[
        float | None, typer.Option(min=0, max=1, help="The largest class's share, to find seeds that did not learn.")
    ] = None,
) -> None:
    """Find the statistically equivalent models among accuracies measured elsewhere."""
    from seedlens.analysis.imported import tables_from_accuracies

    tables = tables_from_accuracies(accuracies, test_size, majority_share)
    _deliver(tables, tables["equivalence"], out, accuracies)
    if majority_share is None:
        print("Every seed was taken to have learned; give --majority-share to test that.")


@app.command()
def analyze(
    explanations: Annotated[
        Path, typer.Argument(help="CSV with the columns seed, text_id, position, word, relevance.")
    ],
    out: Out,
) -> None:
    """Measure how far explanations made elsewhere agree between seeds."""
    from seedlens.analysis.imported import tables_from_explanations
    from seedlens.study import StabilitySettings

    tables = tables_from_explanations(explanations, StabilitySettings.model_validate({}))
    shown = ["model", "method", "size", "compared_texts", "split_half_r", "pairwise_r", "pairwise_low", "pairwise_high"]
    _deliver(tables, tables["agreement"][shown], out, explanations)


@app.command()
def export(
    results: Annotated[Path, typer.Argument(help="A study's folder, such as results/demo.")],
    seed: Annotated[int, typer.Option(help="The seed to export.")],
    out: Annotated[Path, typer.Option(help="A new or empty folder.", file_okay=False)],
    model: Annotated[str | None, typer.Option(help="Its name in the study, if there are several.")] = None,
) -> None:
    """Write one trained model as a folder that transformers loads."""
    from seedlens.export import export_model

    export_model(results, model, seed, out)
    print(f"The model is in {out}")


def _deliver(tables: dict[str, Any], summary: Any, out: Path, source: Path) -> None:
    from seedlens.layout import Layout
    from seedlens.tables import write_tables

    layout = Layout(out)
    if layout.models.exists() or source.resolve() in [layout.table(name).resolve() for name in tables]:
        raise InputError(f"Writing in {out} would overwrite a study's tables or {source}. Choose another --out.")
    write_tables(layout.tables, tables)
    print(summary.to_string(index=False, float_format="{:.4g}".format))
    print(f"The tables are in {layout.tables}")


def main() -> None:
    try:
        app()
    except (InputError, PermissionError, NotADirectoryError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
