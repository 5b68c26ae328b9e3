//! Players and whole games.
