//! Sources, their passages, and alignment with a transcription.
