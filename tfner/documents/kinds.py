"""What kind of file this is. Its first bytes say, since names are often wrong."""

import re
from enum import Enum
from pathlib import PurePath

from tfner.documents.parts import DAMAGED, Unreadable

HEAD_SIZE = 1 << 14
MBOX_SEPARATOR = rb"From \S.*\d\d:\d\d.*\d{4}"
_HEADER = rb"[!-9;-~]+:.*\n(?:[ \t].*\n)*"
# A note that opens with From: and To: is text. Only a mail program writes these.
_MAIL_HEADER = (
    rb"(?i:mime-version: *1|content-transfer-encoding:|(?:message-id|return-path):\s*<"
    rb"|content-type: *multipart/|received: (?:from|by) \S+\.\w)"
    rb"|(?i:from|to|subject):.*=\?.*\?="
)


class Kind(Enum):
    """Each with the pattern of its first bytes."""

    GZIP = rb"\x1f\x8b"
    ZIP = rb"PK(?:\x03\x04|\x05\x06)"  # also Office since 2007, and OpenDocument
    OLE = rb"\xd0\xcf\x11\xe0"  # Outlook, older Office, and any Office file with a password
    PDF = rb"(?:\xef\xbb\xbf)?\s*%PDF-"
    RTF = rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"
    PICTURE = (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0{4}|RIFF....WEBP"
        rb"|....ftyp(?:hei|avif)"
    )
    MBOX = rb"%s.*\n(?:%s)*?(?:(?i:from|subject):|%s)" % (MBOX_SEPARATOR, _HEADER, _MAIL_HEADER)
    MAIL = rb"(?:%s)*?(?:%s)" % (_HEADER, _MAIL_HEADER)
    TEXT = rb""


_BY_SUFFIX = {".eml": Kind.MAIL, ".mbox": Kind.MBOX}
# Not .doc, .xls and .rtf, under which programs do save HTML and plain text.
_NEVER_TEXT = ".pdf .docx .docm .xlsx .xlsm .pptx .ppt .odt .ods .odp .msg .gz .zip".split()


def kind_of(head: bytes, name: str, encoding: str) -> Kind:
    if (kind := next(own for own in Kind if re.match(own.value, head))) is not Kind.TEXT:
        return kind
    suffix = PurePath(name).suffix.lower()
    if suffix == ".pdf" and b"%PDF-" in head[:1024]:
        return Kind.PDF
    is_binary = _is_binary(head, encoding)
    if suffix in _NEVER_TEXT:
        if not head:
            raise Unreadable("it is empty")
        advice = "" if is_binary else ". If it is plain text, rename it"
        raise Unreadable(f"{DAMAGED}, or is no {suffix} file{advice}")
    if is_binary:
        raise Unreadable("it is in an unknown binary format")
    return _BY_SUFFIX.get(suffix, Kind.TEXT)


def _is_binary(head: bytes, encoding: str) -> bool:
    """Text in another encoding is not, so that it gets the advice to name its encoding."""
    fewer, more = sorted((head[0::2].count(0), head[1::2].count(0)))
    if head.startswith((b"\xff\xfe", b"\xfe\xff")) or more > max(10 * fewer, len(head) / 3):
        return False  # UTF-16
    text = head.decode(encoding, "replace") if any(head) else ""
    controls = set(re.findall("[\1-\6\16-\31]", text))
    return len(controls) > (0 if "\0" in text else 3) or "\0" * 4 in text
