"""The gzip module of ISA-L, which is several times as fast, or the standard one where isal has no wheels."""

try:
    from isal import igzip as gzip
    from isal import isal_zlib as zlib
except ModuleNotFoundError:
    import gzip
    import zlib

__all__ = ["gzip", "zlib"]
