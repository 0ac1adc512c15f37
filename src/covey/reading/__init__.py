"""Files and public corpora in, tables of text out."""
