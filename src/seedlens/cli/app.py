"""The command line. Each command imports what it needs, so that `--help` stays quick."""

import os
import shlex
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
Results = Annotated[Path, typer.Argument(help="A study's folder, such as results/demo.")]
Model = Annotated[str | None, typer.Option(help="Its name in the study, if there are several.")]
Column = Annotated[str, typer.Option(help="The column of texts, in a file that is a table.")]
Language = Annotated[str | None, typer.Option(help="A spaCy code, such as en or fr.")]


@app.command()
def init(
    corpus: Annotated[Path, typer.Argument(help="A table of texts and labels, or a folder with one for each class.")],
    out: Annotated[Path, typer.Option(help="The study file to write.")] = Path("study.yaml"),
    text: Annotated[str | None, typer.Option(help="The column of texts, if it is not found.")] = None,
    label: Annotated[str | None, typer.Option(help="The column of labels, if it is not found.")] = None,
    language: Language = None,
    encoding: Annotated[str, typer.Option(help="The corpus's encoding, such as cp1252.")] = "utf-8",
) -> None:
    """Write a study file for a corpus."""
    from seedlens.cli.init import write_study

    print(write_study(corpus, out, text, label, language, encoding))
    print(f"Wrote {out}. Next: seedlens run {shlex.quote(str(out))}")


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    options_metavar="[STUDY.yaml] [SNAKEMAKE OPTIONS]",
)
def run(context: typer.Context) -> None:
    """Run a study, rebuilding only what is outdated. Results go to results/NAME in this folder.

    With no study file, run ./config.yaml or else ./study.yaml, and if there is neither the demo. `-n` lists the jobs.
    """
    from seedlens.pipeline.launch import launch

    succeeded, report = launch(context.args)
    if not succeeded:
        raise typer.Exit(1)
    if report:
        print(f"The report is at {report}")


@app.command()
def status(
    study: Annotated[Path | None, typer.Argument(help="The study file, found as `run` finds it.")] = None,
) -> None:
    """Say what is done, what is outdated, and why."""
    from seedlens.pipeline.status import describe

    print(describe(study))


@app.command()
def explain(
    source: Annotated[
        str, typer.Argument(metavar="MODEL", help="A classifier's name or folder, or a study's results.")
    ],
    texts: Annotated[list[str] | None, typer.Argument(metavar="TEXT...", help="One or more texts.")] = None,
    file: Annotated[Path | None, typer.Option(help="A .txt file with a text on each line, or a table.")] = None,
    column: Column = "text",
    method: Annotated[str, typer.Option(help="Such as lrp, attnlrp or occlusion.")] = "lrp",
    language: Language = None,
    model: Model = None,
    seed: Annotated[int | None, typer.Option(help="One of a study's seeds, in place of the consensus.")] = None,
    out: Annotated[Path | None, typer.Option(help="A .json or .html file to write.", dir_okay=False)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Explain texts by one classifier, or by the consensus of a study's equivalent models."""
    from seedlens.cli import explain as command
    from seedlens.cli.texts import read_texts

    if out and (
        out.suffix.lower() not in (".json", ".html")
        or not out.parent.is_dir()
        or (file and out.resolve() == file.resolve())
    ):
        raise InputError(f"Cannot write {out}. Give --out a .json or .html file of its own, in a folder that exists.")
    if not (given := [*(texts or []), *(read_texts(file, column) if file else [])]):
        raise InputError("There is nothing to explain. Give a text in quotes, or a file with --file.")
    for text in texts or []:
        if os.path.isfile(text):  # noqa: PTH113  (Path.is_file raises on a long text)
            raise InputError(f"{text} is a file. To explain the texts in it, write --file before it.")
    explanations = command.explain_texts(source, given, method.lower(), language, model, seed)
    if out:
        command.write_file(out, explanations)
    if as_json:
        print(command.as_json(explanations))
    elif out:
        print(f"The explanations are in {out}")
    else:
        command.show(explanations)


@app.command()
def monitor(
    results: Results,
    texts: Annotated[
        Path, typer.Argument(help="A .txt file with a text on each line, a table, or - for standard input.")
    ],
    column: Column = "text",
    false_alarm_rate: Annotated[float, typer.Option(help="The chance of any alarm if nothing drifts.")] = 0.01,
    fail_on_alarm: Annotated[bool, typer.Option("--fail-on-alarm", help="Exit with status 1 on an alarm.")] = False,
) -> None:
    """Classify a stream of texts, estimate each decision's complexity, and raise an alarm if it drifts."""
    from seedlens.cli.monitor import watch

    if watch(results, texts, column, false_alarm_rate) and fail_on_alarm:
        raise typer.Exit(1)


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
    from seedlens.analyses.imported import tables_from_accuracies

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
    from seedlens.analyses.imported import tables_from_explanations
    from seedlens.settings.sections import StabilitySettings

    tables = tables_from_explanations(explanations, StabilitySettings.model_validate({}))
    shown = ["model", "method", "size", "compared_texts", "split_half_r", "pairwise_r", "pairwise_low", "pairwise_high"]
    _deliver(tables, tables["agreement"][shown], out, explanations)


@app.command()
def export(
    results: Results,
    seed: Annotated[int, typer.Option(help="The seed to export.")],
    out: Annotated[Path, typer.Option(help="A new or empty folder.", file_okay=False)],
    model: Model = None,
) -> None:
    """Write one trained model as a folder that transformers loads."""
    from seedlens.api.study import Study

    Study.open(results).export(seed, out, model)
    print(f"The model is in {out}")


@app.command()
def schema(as_json: Annotated[bool, typer.Option("--json", help="Print JSON Schema, for editors.")] = False) -> None:
    """List every setting of a study file."""
    from seedlens.cli.schema import json_schema, settings_table

    print(json_schema() if as_json else settings_table())


def _deliver(tables: dict[str, Any], summary: Any, out: Path, source: Path) -> None:
    from seedlens.report.latex import write_latex
    from seedlens.storage.layout import Layout
    from seedlens.storage.tables import write_table

    layout = Layout(out)
    if layout.models.exists() or source.resolve() in [layout.table(name).resolve() for name in tables]:
        raise InputError(f"Writing in {out} would overwrite a study's tables or {source}. Choose another --out.")
    layout.tables.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        write_table(layout.table(name), table)
        write_latex(layout.table(name), layout.latex_table(name))
    print(summary.to_string(index=False, float_format="{:.4g}".format))
    print(f"The tables are in {layout.tables}")


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
