//! One game as people see it: moves by their notation, transcripts, records and examples.
