"""What is in this dataset, and how was my file read?"""

import streamlit as st

from pruning.data.catalogue import catalogue, load_dataset
from pruning.data.dataset import Dataset
from pruning.ui.data import blending, columns, overview, reading_options
from pruning.ui.shell.jobs import SEARCHING
from pruning.ui.shell.uploads import session
from pruning.ui.shell.waiting import wait_for
from pruning.ui.widgets import sidebar

name, upload, reading = sidebar.dataset(), session.upload(), session.reading()
if not (reading or name in catalogue()):
    session.ask_for(name)

heading, uploader = st.columns([3, 2], gap="large")
with uploader:
    session.offer(name, "Use your own files: CSV, Excel, ARFF, Parquet or npy")

if upload and reading:
    with heading.container(gap="xxsmall"):
        overview.show_upload(name, reading)
    reading_options.show(upload, reading)
    data, table = reading.data, reading.table
    if reading.predictions and reading.predictions.outputs:
        blending.show(upload, reading, reading.predictions)
    overview.show_findings(reading)
else:
    with heading.container(gap="xxsmall"):
        overview.show_entry(catalogue()[name])
    # In the background, because it may have to be downloaded.
    data, table = wait_for(("dataset", name), lambda _: load_dataset(name), SEARCHING), None

charts, kinds = st.columns([4, 5]) if data else (st.empty(), st.container())
if data:
    with charts:
        overview.show_charts(data)
with kinds:
    if reading and reading.tables:
        columns.edit(reading)
    elif isinstance(data, Dataset):
        columns.show(data)

if isinstance(data, Dataset):
    overview.show_rows(data)
elif table:
    overview.show_cells(table)
elif reading and reading.tables:
    overview.show_files(reading)
