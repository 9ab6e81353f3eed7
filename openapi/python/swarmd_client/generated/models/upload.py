from __future__ import annotations

from collections.abc import Mapping
from io import BytesIO
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from .. import types
from ..models.upload_decimal_type_0 import UploadDecimalType0, check_upload_decimal_type_0
from ..types import UNSET, File, Unset

T = TypeVar("T", bound="Upload")


@_attrs_define
class Upload:
    """A file, and how to read it where that cannot be worked out.

    Attributes:
        file (File): The table, as text, a workbook or an array file; it may be gzipped.
        separator (None | str | Unset): What divides the values: a character, `comma`, `semicolon`, `tab`, `space` (any
            run of them)
            or `none` (there is one column).
        decimal (None | Unset | UploadDecimalType0): The decimal mark, which may also be written `point` or `comma`. The
            other one may then group
            thousands.
        encoding (None | str | Unset): The text encoding, such as `utf-8`, `windows-1252` or `gbk`.
        header (bool | None | Unset): Whether the table's first row names its columns.
        skip_rows (int | None | Unset): How many lines stand above the table and its header.
        keep_blank_rows (bool | None | Unset): Read a blank row as missing values, as a gap in a series needs, rather
            than skip it.
        sheet (None | str | Unset): Which of the file's `tables` to read: a table, a sheet, an array or a zipped file.
        day_first (bool | None | Unset): Whether 01/02/2024 is the 1st of February rather than the 2nd of January.
    """

    file: File
    separator: None | str | Unset = UNSET
    decimal: None | Unset | UploadDecimalType0 = UNSET
    encoding: None | str | Unset = UNSET
    header: bool | None | Unset = UNSET
    skip_rows: int | None | Unset = UNSET
    keep_blank_rows: bool | None | Unset = UNSET
    sheet: None | str | Unset = UNSET
    day_first: bool | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        file = self.file.to_tuple()

        separator: None | str | Unset
        if isinstance(self.separator, Unset):
            separator = UNSET
        else:
            separator = self.separator

        decimal: None | str | Unset
        if isinstance(self.decimal, Unset):
            decimal = UNSET
        elif isinstance(self.decimal, str):
            decimal = self.decimal
        else:
            decimal = self.decimal

        encoding: None | str | Unset
        if isinstance(self.encoding, Unset):
            encoding = UNSET
        else:
            encoding = self.encoding

        header: bool | None | Unset
        if isinstance(self.header, Unset):
            header = UNSET
        else:
            header = self.header

        skip_rows: int | None | Unset
        if isinstance(self.skip_rows, Unset):
            skip_rows = UNSET
        else:
            skip_rows = self.skip_rows

        keep_blank_rows: bool | None | Unset
        if isinstance(self.keep_blank_rows, Unset):
            keep_blank_rows = UNSET
        else:
            keep_blank_rows = self.keep_blank_rows

        sheet: None | str | Unset
        if isinstance(self.sheet, Unset):
            sheet = UNSET
        else:
            sheet = self.sheet

        day_first: bool | None | Unset
        if isinstance(self.day_first, Unset):
            day_first = UNSET
        else:
            day_first = self.day_first

        field_dict: dict[str, Any] = {}

        field_dict.update({"file": file})
        if separator is not UNSET:
            field_dict["separator"] = separator
        if decimal is not UNSET:
            field_dict["decimal"] = decimal
        if encoding is not UNSET:
            field_dict["encoding"] = encoding
        if header is not UNSET:
            field_dict["header"] = header
        if skip_rows is not UNSET:
            field_dict["skip_rows"] = skip_rows
        if keep_blank_rows is not UNSET:
            field_dict["keep_blank_rows"] = keep_blank_rows
        if sheet is not UNSET:
            field_dict["sheet"] = sheet
        if day_first is not UNSET:
            field_dict["day_first"] = day_first

        return field_dict

    def to_multipart(self) -> types.RequestFiles:
        files: types.RequestFiles = []

        files.append(("file", self.file.to_tuple()))

        if not isinstance(self.separator, Unset):
            if isinstance(self.separator, str):
                files.append(("separator", (None, str(self.separator).encode(), "text/plain")))
            else:
                files.append(("separator", (None, str(self.separator).encode(), "text/plain")))

        if not isinstance(self.decimal, Unset):
            if isinstance(self.decimal, str):
                files.append(("decimal", (None, str(self.decimal).encode(), "text/plain")))
            else:
                files.append(("decimal", (None, str(self.decimal).encode(), "text/plain")))

        if not isinstance(self.encoding, Unset):
            if isinstance(self.encoding, str):
                files.append(("encoding", (None, str(self.encoding).encode(), "text/plain")))
            else:
                files.append(("encoding", (None, str(self.encoding).encode(), "text/plain")))

        if not isinstance(self.header, Unset):
            if isinstance(self.header, bool):
                files.append(("header", (None, str(self.header).encode(), "text/plain")))
            else:
                files.append(("header", (None, str(self.header).encode(), "text/plain")))

        if not isinstance(self.skip_rows, Unset):
            if isinstance(self.skip_rows, int):
                files.append(("skip_rows", (None, str(self.skip_rows).encode(), "text/plain")))
            else:
                files.append(("skip_rows", (None, str(self.skip_rows).encode(), "text/plain")))

        if not isinstance(self.keep_blank_rows, Unset):
            if isinstance(self.keep_blank_rows, bool):
                files.append(("keep_blank_rows", (None, str(self.keep_blank_rows).encode(), "text/plain")))
            else:
                files.append(("keep_blank_rows", (None, str(self.keep_blank_rows).encode(), "text/plain")))

        if not isinstance(self.sheet, Unset):
            if isinstance(self.sheet, str):
                files.append(("sheet", (None, str(self.sheet).encode(), "text/plain")))
            else:
                files.append(("sheet", (None, str(self.sheet).encode(), "text/plain")))

        if not isinstance(self.day_first, Unset):
            if isinstance(self.day_first, bool):
                files.append(("day_first", (None, str(self.day_first).encode(), "text/plain")))
            else:
                files.append(("day_first", (None, str(self.day_first).encode(), "text/plain")))

        return files

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        file = File(payload=BytesIO(d.pop("file")))

        def _parse_separator(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        separator = _parse_separator(d.pop("separator", UNSET))

        def _parse_decimal(data: object) -> None | Unset | UploadDecimalType0:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                decimal_type_0 = check_upload_decimal_type_0(data)

                return decimal_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | Unset | UploadDecimalType0, data)

        decimal = _parse_decimal(d.pop("decimal", UNSET))

        def _parse_encoding(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        encoding = _parse_encoding(d.pop("encoding", UNSET))

        def _parse_header(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        header = _parse_header(d.pop("header", UNSET))

        def _parse_skip_rows(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        skip_rows = _parse_skip_rows(d.pop("skip_rows", UNSET))

        def _parse_keep_blank_rows(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        keep_blank_rows = _parse_keep_blank_rows(d.pop("keep_blank_rows", UNSET))

        def _parse_sheet(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        sheet = _parse_sheet(d.pop("sheet", UNSET))

        def _parse_day_first(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        day_first = _parse_day_first(d.pop("day_first", UNSET))

        upload = cls(
            file=file,
            separator=separator,
            decimal=decimal,
            encoding=encoding,
            header=header,
            skip_rows=skip_rows,
            keep_blank_rows=keep_blank_rows,
            sheet=sheet,
            day_first=day_first,
        )

        return upload
