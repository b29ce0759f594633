"""CSV files as spreadsheets save them."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

from ..errors import InputError

_SEPARATORS = ',;\t|'
_HEADER_LINES = 50  # how far down the header may stand
_NUMBER = re.compile(r'[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?', re.IGNORECASE)
_GROUPED = re.compile(r'[+-]?[1-9]\d{0,2}[.,]\d{3}')  # thousands, or three decimals


@dataclass(frozen=True)
class Row:
    """One row's cells, by column. Its errors name the file, the line and the value."""

    path: Path
    line: int
    cells: dict[str, str]
    separator: str

    def error(self, cause: str) -> InputError:
        """An error about this row, for the caller to raise."""
        return InputError(f'{self.path}, line {self.line}: {cause}')

    def text(self, column: str) -> str:
        """A cell that must not be empty."""
        if not self.cells.get(column):
            raise self.error(f'{column} is empty')
        return self.cells[column]

    def number(self, column: str) -> float:
        """A finite number, with a decimal point or a decimal comma."""
        text = self.text(column).replace('−', '-')
        if ',' in text and self.separator != ';':
            self.refuse_grouped(column)
        value = float(text.replace(',', '.')) if _NUMBER.fullmatch(text) else math.nan
        if not math.isfinite(value):
            raise self.error(f'{column} must be a plain number, not {text!r}')
        return value

    def integer(self, column: str) -> int:
        """A whole number, which may be written as 12.0."""
        if self.separator == ';':
            self.refuse_grouped(column)
        value = self.number(column)
        if not value.is_integer() or abs(value) > 2**53:
            raise self.error(f'{column} must be a whole number, not {self.cells[column]!r}')
        return int(value)

    def refuse_grouped(self, column: str) -> None:
        """An error if the cell may hold a thousands separator."""
        if _GROUPED.fullmatch(text := self.text(column)):
            raise self.error(
                f'{column} {text!r} is ambiguous: save it with commas between the cells, a decimal '
                'point and no thousands separator'
            )


class _Points:
    """Where semicolons separate, 1.006 among numbers such as 306 may be a thousand and six."""

    def __init__(self) -> None:
        self._doubtful: dict[str, Row] = {}
        self._pointless: set[str] = set()
        self._decimal: set[str] = set()

    def note(self, row: Row) -> None:
        for column, text in row.cells.items():
            if '.' in text and _GROUPED.fullmatch(text):
                self._doubtful.setdefault(column, row)
            elif _NUMBER.fullmatch(text):
                (self._decimal if '.' in text else self._pointless).add(column)

    def check(self) -> None:
        for column, row in self._doubtful.items():
            if column in self._pointless - self._decimal:
                row.refuse_grouped(column)


def read_table(path: str | Path, columns: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows under the header that names `columns`; see `iterate_table`."""
    return list(iterate_table(path, columns, optional))


def iterate_table(
    path: str | Path, columns: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[Row]:
    """The rows under the header that names `columns`, in any order and letter case.

    Lines above the header, empty rows, repeats of the header and other columns are passed over.
    """
    path = Path(path)
    try:
        with path.open(encoding='utf-8-sig', newline='') as file:
            line, separator, names = _find_header(path, file, columns)
            places = {name: names.index(name) for name in (*columns, *optional) if name in names}
            if twice := [name for name in places if names.count(name) > 1]:
                raise InputError(f'{path}, line {line}: there are two columns named {twice[0]}')
            reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=False)
            points = _Points()
            for cells in reader:
                found = {name: ''.join(cells[i : i + 1]).strip() for name, i in places.items()}
                if not any(found.values()) or all(_name(found[name]) == name for name in columns):
                    continue
                row = Row(path, line + reader.line_num, found, separator)
                if any(cell.strip() for cell in cells[len(names) :]):
                    raise row.error(f'{len(cells)} cells stand under {len(names)} column names')
                if separator == ';':
                    points.note(row)
                yield row
            points.check()
    except OSError as error:
        raise InputError(f'{path}: {error.strerror}') from None
    except UnicodeDecodeError:
        raise InputError(f'{path} is not UTF-8 text: save it as "CSV UTF-8"') from None
    except csv.Error as error:
        raise InputError(f'{path} is not a CSV file: {error}') from None


def _name(cell: str) -> str:
    return re.sub(r'[\s_-]+', '_', cell.strip(' \t\xa0#').lower())


def _find_header(path: Path, file: TextIO, columns: Sequence[str]) -> tuple[int, str, list[str]]:
    fewest = list(columns)
    for line, text in enumerate(islice(file, _HEADER_LINES), 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
            names = [_name(cell) for cell in cells]
            missing = [name for name in columns if name not in names]
            if not missing:
                return line, separator, names
            fewest = min(fewest, missing, key=len)
    raise InputError(
        f'{path} has no column {", ".join(fewest)}: its header row must name {", ".join(columns)}'
    )
