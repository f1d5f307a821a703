"""Get a file's content: unpacked, within the size limit, and decoded."""

import bz2
import codecs
import gzip
import lzma
import re
import sys
import zipfile
import zlib
from pathlib import Path
from typing import Any

from ..engine import require_memory

MOST_BYTES = 10**9
MEMORY_PER_BYTE = 14
TOO_LARGE = "Try part of the file, or load just the columns that you need with pandas and pass the DataFrame."
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
LATIN = ["cp1252", "cp1250", "cp1254", "cp1257", "mac-roman"]  # what Excel saves, in these and in other scripts
CODE_PAGES = [*LATIN, "cp1251", "cp1253", "cp1255", "cp1256", "cp874", "gb18030", "big5hkscs", "cp932", "cp949"]
LEAST_CONFIDENCE = 0.03  # chardet's scale is low: a page of Russian ratings reaches about 0.1
NOT_WESTERN = re.compile("[ðþýÐÞÝ]|[^\0-\x7f]{3}")  # Turkish, or another script, as cp1252 shows it
RARE_IN_NAMES = re.compile(rb"[\x80-\x91\x93-\x9f]")  # in cp1252, signs such as † and ‰. The gap is ’
OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": lambda path: _only_file(path)}


def require_room(size: float) -> None:
    """Refuse a file that unpacks to `size` bytes, if that is beyond the limit or the free memory."""
    if size > MOST_BYTES:
        raise MemoryError(
            f"The file holds at least {size / 1e9:,.1f} GB and needs {size * MEMORY_PER_BYTE / 1e9:,.0f} GB "
            f"of memory or more. The limit is a file of {MOST_BYTES / 1e9:g} GB. {TOO_LARGE}"
        )
    require_memory(size * MEMORY_PER_BYTE, "Reading this file", TOO_LARGE)


def read_text(path: Path, encoding: str | None) -> str:
    """The file as text in which every line ends with a plain newline."""
    content = _unpacked(path)
    used = encoding or _encoding_of(content, path.name)
    try:
        text = content.decode(used).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"there is no encoding called {used!r}.") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not {used}. Save the file as UTF-8, or name its encoding=.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _encoding_of(content: bytes, name: str) -> str:
    import chardet

    guess = chardet.detect(content, include_encodings=UNICODE + CODE_PAGES, max_bytes=len(content) + 1)
    if not guess["encoding"]:
        raise ValueError("this does not look like text. Save it as xlsx, or as CSV in UTF-8.")
    if (found := codecs.lookup(guess["encoding"]).name) in UNICODE:
        return found
    words = [word for word in dict.fromkeys(re.split(rb"[\t,;\r\n]", content)) if not word.isascii()]
    readings = {page: [word.decode(page, "replace") for word in words] for page in [found, *CODE_PAGES]}
    if not _is_believable(found, guess["confidence"], words):
        telling = sorted(range(len(words)), key=lambda at: -len({readings[page][at] for page in LATIN}))[:3]
        shown = {page: [names[at][:30] for at in telling] for page, names in readings.items()}
        choices = [f"\n  encoding={page!r} for {names}" for page, names in shown.items() if "\ufffd" not in str(names)]
        raise ValueError(f"which spelling is right? Pass one of these, or save it as CSV UTF-8.{''.join(choices)}")
    say(f"{name}: read as {found}, with names such as {[name[:30] for name in readings[found][:3]]}.")
    return found


def _is_believable(page: str, confidence: float, words: list[bytes]) -> bool:
    """Short Western files pass for other Latin pages, and lone accents for other scripts. Then we ask."""
    if page not in LATIN:
        whole_words = sum(bool(re.search(rb"[\x80-\xff]{2}", word)) for word in words)
        return confidence >= LEAST_CONFIDENCE and 2 * whole_words > len(words)
    names = b",".join(words)
    western, guessed, eastern = (names.decode(each, "replace") for each in ("cp1252", page, "cp1250"))
    is_enough = len(words) > 2 or (western == eastern and not RARE_IN_NAMES.search(names))
    return western == guessed and is_enough and not NOT_WESTERN.search(western)


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def say(message: str) -> None:
    """Print names in any script, even where the output cannot show them."""
    encoding = sys.stdout.encoding or "utf-8"
    print(message.encode(encoding, "backslashreplace").decode(encoding))


def _unpacked(path: Path) -> bytes:
    require_room(path.stat().st_size)
    if path.suffix.lower() not in OPENERS:
        return path.read_bytes()
    pieces = []
    try:
        with OPENERS[path.suffix.lower()](path) as file:
            while piece := file.read(2**24):
                pieces.append(piece)
                require_room(file.tell())
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
        raise ValueError(f"it cannot be unpacked ({error}). Fetch it again, or unpack it by hand.") from None
    return b"".join(pieces)


def _only_file(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        if len(names) != 1:
            raise ValueError(f"the zip holds {names[:10]}. Unpack it, and pass the file with the ratings.")
        return archive.open(names[0])
