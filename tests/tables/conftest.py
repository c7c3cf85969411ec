import csv

import openpyxl
import pytest

from kpa.tables.reading import read_table


@pytest.fixture(params=["csv", "xlsx"])
def read(request, tmp_path):
    def read(rows, **options):
        path = tmp_path / f"export.{request.param}"
        if request.param == "csv":
            with path.open("w", newline="") as file:
                csv.writer(file).writerows(rows)
        else:
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
        return read_table(path, **options)

    return read
