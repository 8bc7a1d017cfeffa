"""Read a Parquet table."""

import pyarrow as pa
import pyarrow.parquet as pq

from tokenizers_impl import InputError
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.records import columns_of_records
from tokenprism.corpus.table import Table, check_shape
from tokenprism.wording import listed

# Few, because one long text that repeats is stored once and unpacks for every row.
_BATCH_ROWS = 64
_BYTES_PER_ARROW_BYTE = 4


def read_parquet(file: SourceFile) -> Table:
    """Columns of vectors, images and the like are passed over, and named."""
    try:
        source = pq.ParquetFile(pa.BufferReader(file.data))
        check_shape(file, source.metadata.num_rows, source.metadata.num_columns)
        wanted = [field.name for field in source.schema_arrow if _is_readable(field.type)]
        for group in range(source.num_row_groups):
            file.check_size(source.metadata.row_group(group).total_byte_size)
        file.reserve_allocation(row_count=source.metadata.num_rows)
        _reserve_values(file, source.metadata, wanted)
        records, size = [], 0
        for batch in source.iter_batches(_BATCH_ROWS, columns=wanted):
            size += batch.nbytes
            file.check_size(size)
            file.reserve_allocation(_BYTES_PER_ARROW_BYTE * batch.nbytes)
            records += batch.to_pylist()
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise InputError(f"{file.name} is damaged, or not a Parquet file.") from None
    passed_over = [f"“{name}”" for name in source.schema_arrow.names if name not in wanted]
    description = "Parquet" + f", {listed(passed_over)} not text" * bool(passed_over)
    return Table(file.name, columns_of_records(file, records), description)


def _reserve_values(file: SourceFile, metadata: pq.FileMetaData, columns: list[str]) -> None:
    """Reserve memory for every value of `columns`. Run-length encoding hides them in the file."""
    prefixes = tuple(f"{column}." for column in columns)
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for chunk in map(group.column, range(group.num_columns)):
            if chunk.path_in_schema in columns:
                file.reserve_allocation(cell_count=chunk.num_values)
            elif chunk.path_in_schema.startswith(prefixes):  # A nested value has a container too.
                file.reserve_allocation(row_count=chunk.num_values, cell_count=chunk.num_values)


def _is_readable(kind: pa.DataType) -> bool:
    written = str(kind)
    return "string" in written if pa.types.is_nested(kind) else "binary" not in written
