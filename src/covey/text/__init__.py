"""Words, stems, sentences and term counts."""
