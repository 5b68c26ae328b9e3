//! From a CNF formula to a board.
