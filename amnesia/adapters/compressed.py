"""Transcripts compressed with zstd. Few are, so this is imported when one is opened."""

import sys

from amnesia.adapters.contract import CompressionError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


class CompressedFile(zstd.ZstdFile):
    def read(self, size: int | None = -1) -> bytes:
        try:
            return super().read(size)
        except (zstd.ZstdError, EOFError) as error:
            raise CompressionError from error

    def readline(self, size: int | None = -1) -> bytes:
        try:
            return super().readline(size)
        except (zstd.ZstdError, EOFError) as error:
            raise CompressionError from error
