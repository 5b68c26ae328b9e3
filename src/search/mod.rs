//! Search over swap sequences.
