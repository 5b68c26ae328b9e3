//! The game with every rule that can be switched on.
