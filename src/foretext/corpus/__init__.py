"""Files to documents, and documents to ids: sources, decoding, tables, interning."""
