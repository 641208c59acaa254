"""A table on a page, with its heading and its downloads."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pruning.export.latex import as_latex
from pruning.export.naming import file_name
from pruning.export.tables import CaptionedTable, TableColumn, as_csv
from pruning.ui.shell.text import literal
from pruning.ui.widgets import controls


def show(
    table: Any,
    key: str,
    title: str,
    *,
    caption: str = "",
    draw: Callable[..., Any] = st.dataframe,
    **arguments: Any,
) -> Any:
    """Draw a DataFrame or a Styler as `st.dataframe` or `draw` does, and return what that returns.

    `key` is unique on the page. The downloads have the columns and headings that are shown, and
    LaTeX has their printf formats too, under `title` and `caption`, which may hold the settings.
    Their files are called after `key` and the dataset that the caption starts with.
    """
    import pandas as pd  # Late, because it is slow to import.
    from pandas.io.formats.style import Styler

    frame = pd.DataFrame(table.data if isinstance(table, Styler) else table)
    looks = arguments["column_config"] = dict(arguments.get("column_config", {}))
    has_index = not arguments.setdefault("hide_index", True)
    columns = [TableColumn(frame.index.name or "", list(frame.index))] if has_index else []
    for name, values in frame.items():
        if (look := looks.get(name, {})) is not None:
            pattern = look.get("type_config", {}).get("format")
            heading = look.get("label") or str(name)
            columns.append(TableColumn(heading, list(values), pattern and pattern.__mod__))
            # Headings are set left, so a number set right would sit nearer the next column's.
            looks[str(name)] = look | {"alignment": "left"}
    stem = f"{caption.partition(' · ')[0]}-{key}"
    for_paper = CaptionedTable(columns, f"{title} ({caption})" if caption else title, stem)
    with st.container(key=f"table-{key}", gap="xxsmall"):
        heading_look: dict[str, Any] = {"vertical_alignment": "center", "key": f"heading-{key}"}
        with st.container(horizontal=True, wrap=False, **heading_look):
            # The buttons follow the title, because the table's own toolbar appears on the right.
            st.markdown(f"**{literal(title)}**", width="content")
            for label, ending, purpose, render in [
                ("CSV", "csv", "Every digit, for a spreadsheet.", lambda: as_csv(columns)),
                ("LaTeX", "tex", "The table as shown, for a paper.", lambda: as_latex(for_paper)),
            ]:
                look = {"key": f"table-{key}-{ending}", "type": "tertiary"}
                controls.download(label, render, file_name(stem, ending), purpose, **look)
        return draw(table if isinstance(table, Styler) else frame, key=f"rows-{key}", **arguments)
