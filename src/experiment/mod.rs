//! The harness that every experiment binary runs on.
