"""Work that another machine can do, given only Covey and storage that fsspec can name."""
