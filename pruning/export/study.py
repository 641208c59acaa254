"""Every figure and table of a study, and a folder of them that is the same each time."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from pruning.charts import study as charts
from pruning.charts.chart import Chart
from pruning.charts.comparison.ranks import MOST_PAIRED, critical_difference_chart, pairs_chart
from pruning.errors import InputError
from pruning.export.formats import FORMATS, View
from pruning.export.images import stills
from pruning.export.journal_tables import ranks_table, scores_table, units
from pruning.export.latex import as_latex
from pruning.export.naming import file_name
from pruning.export.presets import PRESETS, Preset
from pruning.export.safe_writing import check_destination, make_folder, write_file
from pruning.export.tables import CaptionedTable, TableColumn, as_csv, columns_of
from pruning.progress import Progress
from pruning.study.effects import effects
from pruning.study.replication import papers
from pruning.study.replication.claims import verdict_table
from pruning.study.report import chosen_tables, markdown_report, summary_table
from pruning.study.study import Study
from pruning.study.tables import Tables, dataset_table, run_table

Exhibit = tuple[str, Chart | CaptionedTable]
# With more methods than this, or with panels side by side, a figure takes both columns.
_MOST_IN_A_COLUMN = 10


def exhibits(
    study: Study, alpha: float, methods: Collection[str] | None, reference: str | None = None
) -> Iterator[Exhibit]:
    """Each figure and table with its name, led by its library's if the study has several."""
    for tables in chosen_tables(study, methods):
        prefix = f"{tables.library}-" if len(study.plan.libraries) > 1 else ""
        for name, exhibit in (*_figures(tables, alpha), *_tables(tables, alpha, reference)):
            yield prefix + name, exhibit
    for effect in effects(study):
        name, caption = f"effect-of-{effect.parameter}-on-{effect.series}", effect.caption
        yield name, charts.effect_chart(effect)
        yield (
            f"{name}-means",
            _numbers(effect.summary(), effect.decimals, f"{effect.title}. {caption}."),
        )
    if len(verdicts := verdict_table(study)):
        shown = verdicts[["Claim", "Library", "Verdict", "Ours"]]
        caption = f"The papers' conclusions, tested again. {study.plan.name}."
        yield "verdicts", CaptionedTable(columns_of(shown), caption, numbers=columns_of(verdicts))
    datasets = dataset_table(study)
    shown = datasets.drop(columns=["Source", "Checksum", "Note"], errors="ignore")
    caption = f"The datasets of {study.plan.name}."
    yield "datasets", CaptionedTable(columns_of(shown), caption, numbers=columns_of(datasets))


def _figures(tables: Tables, alpha: float) -> Iterator[Exhibit]:
    found = [charts.rank_against_size_chart(tables)]
    if tables.can_be_compared:
        found.append(critical_difference_chart(ranks := tables.compared(alpha)))
        found += [pairs_chart(ranks)] if len(tables.methods) <= MOST_PAIRED else []
    if len(tables.variants) > 1:
        found += [charts.factors_chart(tables, quantity) for quantity in ("rank", "size")]
    if len(tables.families) > 1:
        found.append(charts.family_mix_chart(tables))
        if tables.variants["measure"].nunique() > 1:
            found.append(charts.family_mix_chart(tables, by_measure=True))
    if tables.periods:
        found.append(charts.periods_chart(tables, *papers.learner_and_baselines(tables)))
    for dataset in tables.cells:
        # The study's two best-ranked searches, since all of them on all datasets are hundreds.
        curves, order = tables.with_curves(dataset), tables.mean_ranks
        if drawn := [method for method in order.index if method in curves][:2]:
            found.append(charts.curves_chart(tables, dataset, drawn))
    return ((chart.name, chart) for chart in found)


def _tables(tables: Tables, alpha: float, reference: str | None) -> Iterator[Exhibit]:
    metric, about = tables.metric, tables.describe()
    reference = reference if reference in tables.methods else None
    if tables.can_be_compared:
        yield "scores", ranks_table(tables.compared(alpha), reference)
    else:
        table = scores_table(
            tables.scores, tables.deviation, metric.lower_is_better, *units(metric)
        )
        yield "scores", table._replace(caption=f"Test {metric.label}. {about}.")
    order = sorted(tables.mean_ranks.index, key=lambda method: method != reference)
    for name, numbers, words in [
        ("ranks", tables.ranks, "Ranks, from 1 for the best, which is in bold"),
        ("sizes", tables.size, "Mean number of models kept. The smallest of each row is in bold"),
    ]:
        table = scores_table(numbers[order], None, lower_is_better=True, scale=1, digits=1)
        yield name, table._replace(caption=f"{words}. {about}.")
    yield "means", _numbers(summary_table(tables), 2, f"Means over the datasets. {about}.")
    for quantity in ("accuracy", "size") if papers.follows_eprl_paper(tables) else ():
        both = papers.beside_published(tables, quantity).rename_axis("Dataset")
        caption = f"{quantity.capitalize()}, in the paper and here. {about}."
        yield f"published-{quantity}", _numbers(both, 1, caption)._replace(footer=1)


def _numbers(frame: pd.DataFrame, digits: int, caption: str) -> CaptionedTable:
    names = TableColumn(str(frame.index.name), list(map(str, frame.index)))
    show = f"{{:z.{digits}f}}".format
    return CaptionedTable(
        [names, *(column._replace(show=show) for column in columns_of(frame))], caption
    )


def write_study(
    study: Study,
    folder: Path,
    alpha: float,
    methods: Collection[str] | None,
    preset: Preset | None,
    progress: Progress,
    reference: str | None = None,
) -> int:
    """Returns how many files it wrote. Other files in the folder are left as they are."""
    if not chosen_tables(study, methods):
        raise InputError("There is no result of these methods yet. Run the study first.")
    make_folder(folder)
    found, seen = list(exhibits(study, alpha, methods, reference)), Counter[str]()
    most = max(len(tables.methods) for tables in chosen_tables(study, methods))
    progress.begin("Drawing the figures", len(found))
    files: dict[str, bytes] = {}
    captions = []
    for words, exhibit in found:
        stem = file_name(words, "").removesuffix(".")
        seen[stem.lower()] += 1  # Two names may differ only in what a file's name cannot hold.
        stem += f"-{seen[stem.lower()]}" if seen[stem.lower()] > 1 else ""
        if isinstance(exhibit, Chart):
            is_wide = len(exhibit.panels) > 1 or most > _MOST_IN_A_COLUMN
            size = preset or PRESETS["page" if is_wide else "column"]
            view = View(preset=replace(size, dpi=min(size.dpi, 300)), heading=not size.is_for_print)
            files |= {f"{stem}.{k}": v for k, v in stills(["pdf", "png"], exhibit, view).items()}
            files[f"{stem}.csv"] = FORMATS["csv"].render(exhibit, view)
            captions.append(
                f"{stem}.pdf ({size.inches:.3g} in): {exhibit.title}. {exhibit.caption}."
            )
        else:
            files[f"{stem}.tex"] = as_latex(exhibit._replace(label=stem))
            files[f"{stem}.csv"] = as_csv(exhibit.numbers or exhibit.columns)
        progress.advance()
    files["runs.csv"] = as_csv(columns_of(run_table(study)))
    files["captions.txt"] = "".join(f"{line}\n" for line in captions).encode()
    files["report.md"] = markdown_report(study, alpha, methods, reference).encode()
    for name, content in files.items():
        check_beside_study(study, folder / name, content)
    for name, content in files.items():
        write_file(folder / name, content)
    return len(files)


def check_beside_study(study: Study, path: Path, content: bytes) -> None:
    """Raise unless `content` can go to `path` and replace none of the study's own datasets.

    A store keeps no paths, so any table that does not begin as this one does may be one of them.
    """
    check_destination(path)
    has_files = any(each.source in ("file", "data folder") for each in study.datasets.values())
    if has_files and path.suffix == ".csv" and path.is_file():
        heading = content[: content.find(b",") + 1]
        with path.open("rb") as file:
            if file.read(len(heading)) not in (heading, b""):
                raise InputError(
                    f"Cannot write {path}: it is no table of a study, and may be one of this "
                    "study's datasets. Choose another name, or move that file."
                )
