"""Read a Parquet file, which can unpack to far more than its size suggests."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pruning.data.reading.frames import from_frame
from pruning.data.reading.limits import Limits
from pruning.data.reading.raw_table import Table
from pruning.errors import InputError, UnusableFile


def read_parquet(content: bytes, limits: Limits) -> Table:
    try:
        with pq.ParquetFile(pa.BufferReader(content)) as file:
            limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
            schema = file.schema_arrow
            # A single row of lists can be of any size, so they are never unpacked.
            nested = [each.name for each in schema if _is_nested(each.type)]
            data = _unpack(file, [name for name in schema.names if name not in nested], limits)
        frame = data.replace_schema_metadata(schema.metadata).to_pandas(split_blocks=True)
        for name in nested:
            place = min(schema.names.index(name), frame.shape[1])
            frame.insert(place, name, [()] * len(frame), allow_duplicates=True)
        # Arrow keeps the category dtype only for text.
        saved = (schema.pandas_metadata or {}).get("columns", [])
        for name in (each["name"] for each in saved if each["pandas_type"] == "categorical"):
            if name in frame:
                frame[name] = frame[name].astype("category")
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError, KeyError, OverflowError) as error:
        raise UnusableFile("The Parquet file is damaged or cut short. Get a new copy.") from error
    return from_frame(frame, limits, with_index=True)


def _is_nested(kind: pa.DataType) -> bool:
    return pa.types.is_nested(getattr(kind, "storage_type", kind))


def _unpacked_size(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type):
        return column.nbytes
    return pc.sum(pc.binary_length(column.dictionary).take(column.indices), min_count=0).as_py()


def _unpack(file: pq.ParquetFile, names: list[str], limits: Limits) -> pa.Table:
    """Read in batches so small that even a long text, repeated in every row, is caught in time."""
    wanted = set(names)
    stored = longest_row = 0
    for group in map(file.metadata.row_group, range(file.metadata.num_row_groups)):
        chunks = map(group.column, range(group.num_columns))
        read = [chunk for chunk in chunks if chunk.path_in_schema in wanted]
        stored += sum(chunk.total_uncompressed_size for chunk in read)
        # No value is longer than the chunk that stores it.
        texts = [chunk for chunk in read if chunk.physical_type.endswith("BYTE_ARRAY")]
        longest_row = max(longest_row, sum(chunk.total_uncompressed_size for chunk in texts))
    limits.check_unpacked(stored)

    batch_size = min(max(limits.unpacked // max(longest_row, 1), 1), 10_000)
    batches, rows, size = [], 0, 0
    for batch in file.iter_batches(batch_size, columns=list(dict.fromkeys(names))):
        rows += batch.num_rows
        size += sum(map(_unpacked_size, batch.columns))
        limits.check_shape(rows, len(names))
        limits.check_unpacked(size)
        batches.append(batch)
    if not rows or not names:
        raise UnusableFile("The Parquet file has no rows of plain values. Choose one that has.")
    return pa.Table.from_batches(batches)
